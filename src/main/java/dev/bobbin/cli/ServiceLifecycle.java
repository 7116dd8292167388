package dev.bobbin.cli;

import dev.bobbin.dispatch.Dispatcher;
import dev.bobbin.health.Finding;
import dev.bobbin.health.ManagementPort;
import dev.bobbin.health.Probes;
import dev.bobbin.health.StartupChecks;
import dev.bobbin.intake.Intake;
import dev.bobbin.ledger.JobFollower;
import dev.bobbin.ledger.LedgerReader;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.notify.Webhooks;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.vertx.core.Vertx;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.util.List;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/** Starts the service's threads once its checks pass, ahead of intake and HTTP, and stops them first. */
@Singleton
final class ServiceLifecycle {
    private static final Logger LOG = Logger.getLogger(ServiceLifecycle.class);
    private static final int FIRST = Interceptor.Priority.PLATFORM_BEFORE + 100;

    private final StartupChecks checks;
    // Providers, because making these reads the Hadoop configuration, which the checks must see first.
    private final Provider<LedgerReader> reader;
    private final Provider<Dispatcher> dispatcher;
    private final Provider<Intake> intake;
    private final Provider<Probes> probes;
    private final Webhooks webhooks;
    private boolean started;

    ServiceLifecycle(
            StartupChecks checks,
            Provider<LedgerReader> reader,
            Provider<Dispatcher> dispatcher,
            Provider<Intake> intake,
            Provider<Probes> probes,
            Webhooks webhooks) {
        this.webhooks = webhooks;
        this.checks = checks;
        this.reader = reader;
        this.dispatcher = dispatcher;
        this.intake = intake;
        this.probes = probes;
    }

    void start(
            @Observes @Priority(FIRST) StartupEvent event,
            ManagementPort management,
            Vertx vertx,
            Provider<LedgerView> view,
            @Any Instance<JobFollower> followers) {
        boolean onlyChecks = Service.purpose() == Service.Purpose.CHECKS_ONLY;
        StartupChecks.Checked checked = checks.run(Service.purpose() != Service.Purpose.WITHOUT_CLUSTER, !onlyChecks);
        List<Finding> problems =
                checked.findings().stream().filter(finding -> !finding.ok()).toList();
        // This kind of exception is printed without a stack trace.
        if (onlyChecks) {
            checked.findings().forEach(System.out::println);
            if (!problems.isEmpty()) {
                throw new ConfigurationException(
                        checked.starts()
                                ? "Bobbin would start, but the jobs that these faults concern would wait or fail."
                                : "Bobbin would not start.");
            }
        } else if (!checked.starts()) {
            throw new ConfigurationException(problems.stream()
                    .map(Finding::toString)
                    .collect(Collectors.joining("\n", "Bobbin cannot start:\n", "")));
        } else {
            checked.findings().stream()
                    .filter(finding -> finding.kind() != Finding.Kind.OK)
                    .forEach(finding -> LOG.warnf("%s: %s", finding.subject(), finding.detail()));
            management.open(vertx);
            followers.forEach(view.get()::follow);
            reader.get().loop().start();
            webhooks.start();
            dispatcher.get().loop().start();
            intake.get().start();
            probes.get().start();
            started = true;
        }
    }

    void stop(@Observes @Priority(FIRST) ShutdownEvent event) {
        if (started) {
            intake.get().stop();
            dispatcher.get().loop().stop();
            webhooks.stop();
            probes.get().stop();
            reader.get().loop().stop();
        }
    }
}
