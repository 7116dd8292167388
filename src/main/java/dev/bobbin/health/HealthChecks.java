package dev.bobbin.health;

import com.google.common.base.Throwables;
import dev.bobbin.dispatch.Dispatcher;
import dev.bobbin.intake.Intake;
import dev.bobbin.ledger.LedgerReader;
import io.smallrye.health.api.HealthGroup;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** The health endpoints. */
@Singleton
final class HealthChecks {
    private static final String DISPATCHER = "Dispatcher";

    /** No outage fails it: a restart would cure none. */
    @Produces
    @Singleton
    @Liveness
    HealthCheck live(LedgerReader reader, Dispatcher dispatcher, Intake intake) {
        return () -> HealthCheckResponse.named("threads")
                .status(!reader.loop().hasDied() && !dispatcher.loop().hasDied() && !intake.hasDied())
                .build();
    }

    @Produces
    @Singleton
    @Readiness
    HealthCheck ready(Probes probes, Dispatcher dispatcher) {
        return () -> response(
                "jobs can run",
                Stream.concat(probes.all().stream(), Stream.of(commits(dispatcher)))
                        .toList());
    }

    /** For a load balancer that should keep sending requests and cancels while Hadoop is away. */
    @Produces
    @Singleton
    @HealthGroup("accepting")
    HealthCheck accepting(Probes probes) {
        return () -> response("requests are accepted", List.of(probes.latest(KafkaChecks.KAFKA)));
    }

    private static Finding commits(Dispatcher dispatcher) {
        return dispatcher
                .failures()
                .cause()
                .map(
                        failure -> Finding.problem(
                                DISPATCHER,
                                "It cannot commit, which holds up every tenant: " + publicCause(failure)
                                        + ". Check the service's Kafka rights, and the settings of the ledger and the commands topic."))
                .orElseGet(() -> Finding.ok(DISPATCHER, "its commits do not fail"));
    }

    /** Health needs no token. Kafka's messages name topics, but any other could name a job or quote its request. */
    static String publicCause(Throwable failure) {
        Throwable root = Throwables.getRootCause(failure);
        return root instanceof KafkaException
                ? Finding.cause(failure)
                : root.getClass().getSimpleName() + ", whose message is in the service's log";
    }

    private static HealthCheckResponse response(String name, List<Finding> findings) {
        HealthCheckResponseBuilder response =
                HealthCheckResponse.named(name).status(findings.stream().allMatch(Finding::ok));
        findings.forEach(
                finding -> response.withData(finding.subject(), finding.ok() ? "UP" : "DOWN: " + finding.detail()));
        return response.build();
    }
}
