package dev.bobbin.health;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.HadoopSettings;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.tenant.Tenants;
import dev.bobbin.threads.Daemons;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Everything that must hold before the service starts. The checks run side by side, against one deadline. */
@Singleton
public final class StartupChecks {
    /** From the start of the process, which is to exit within 30 s. */
    private static final Duration DEADLINE = Duration.ofSeconds(26);
    /** On a starved machine, a late answer is better than a false alarm. */
    private static final Duration MIN_TIME = Duration.ofSeconds(14);

    private static final String NO_ANSWER = "no answer in time";

    /** {@code serve} starts if {@code starts} says so, even with findings of an outage or of one tenant. */
    public record Checked(List<Finding> findings, boolean starts) {}

    private record Running(Future<List<Finding>> findings, Finding ifSilent) {}

    private final HadoopSettings settings;
    private final Provider<Hadoop> hadoop;
    private final Provider<ResourceManager> yarn;
    private final KafkaChecks kafka;
    private final SettingsChecks values;
    private final SecurityChecks security;
    private final ReachedAddresses reached;
    private final Provider<Tenants> tenants;

    StartupChecks(
            HadoopSettings settings,
            Provider<Hadoop> hadoop,
            Provider<ResourceManager> yarn,
            KafkaChecks kafka,
            SettingsChecks values,
            SecurityChecks security,
            ReachedAddresses reached,
            Provider<Tenants> tenants) {
        this.reached = reached;
        this.tenants = tenants;
        this.security = security;
        this.settings = settings;
        this.hadoop = hadoop;
        this.yarn = yarn;
        this.kafka = kafka;
        this.values = values;
    }

    /**
     * Returns every finding, good or bad.
     *
     * @param needsCluster whether running on the local engine alone is a fault
     * @param starting false to leave Kafka as it is, and to check each tenant too
     */
    public Checked run(boolean needsCluster, boolean starting) {
        Duration left =
                DEADLINE.minusMillis(ManagementFactory.getRuntimeMXBean().getUptime());
        long deadline = System.nanoTime() + Math.max(left.toNanos(), MIN_TIME.toNanos());
        ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("check"));
        try {
            Running brokers = new Running(threads.submit(() -> kafka.run(starting)), kafka.silent(NO_ANSWER));
            List<Finding> findings = new ArrayList<>(values.problems());
            findings.addAll(security.http());
            List<Running> running =
                    new ArrayList<>(startHadoopChecks(needsCluster, starting, findings, threads, deadline));
            running.add(brokers);
            running.forEach(check -> findings.addAll(finish(check, deadline)));
            return judge(findings, needsCluster, starting);
        } finally {
            threads.shutdownNow();
        }
    }

    private Checked judge(List<Finding> found, boolean needsCluster, boolean starting) {
        List<Finding> faults = found.stream()
                .filter(finding -> !finding.ok() && !finding.subject().startsWith(SecurityChecks.TENANT))
                .toList();
        if (faults.isEmpty()) {
            if (needsCluster && starting) {
                reached.note(hadoop.get().conf());
            }
            return new Checked(found, true);
        }
        List<Finding> findings = new ArrayList<>(found);
        // They would only repeat it.
        findings.removeIf(finding -> finding.kind() == Finding.Kind.OUTAGE && !faults.contains(finding));
        if (!needsCluster || faults.stream().anyMatch(finding -> finding.kind() == Finding.Kind.PROBLEM)) {
            return new Checked(findings, false);
        }
        // Addresses that have answered before are not wrong, and requests can wait for them.
        boolean known = reached.include(hadoop.get().conf());
        findings.add(
                known
                        ? Finding.warning(
                                "Hadoop", "It has answered before, so requests are taken, and jobs wait for it.")
                        : Finding.problem(
                                "Hadoop",
                                "This installation has not reached these addresses before, or one of them has changed, so"
                                        + " all of them must answer."));
        return new Checked(findings, known);
    }

    private List<Running> startHadoopChecks(
            boolean needsCluster, boolean starting, List<Finding> findings, ExecutorService threads, long deadline) {
        if (needsCluster) {
            Finding folder = HadoopChecks.folder(settings);
            findings.add(folder);
            if (!folder.ok()) {
                return List.of();
            }
        }
        HadoopChecks checks;
        try {
            checks = new HadoopChecks(hadoop.get(), yarn.get());
        } catch (RuntimeException e) {
            findings.add(Finding.problem(
                    HadoopChecks.CONFIGURATION,
                    "It cannot be read: " + String.valueOf(e.getMessage()).replaceAll("^[\\w.]+: |\\R", "")
                            + ". Correct the *-site.xml files in "
                            + settings.confDir().orElse("") + "."));
            return List.of();
        }
        List<Finding> login = finish(
                new Running(
                        threads.submit(() -> security.logIn(hadoop.get())), SecurityChecks.kerberosFailed(NO_ANSWER)),
                deadline);
        findings.addAll(login);
        if (!login.stream().allMatch(Finding::ok)) {
            return List.of();
        }
        List<Running> running = new ArrayList<>();
        running.add(new Running(
                threads.submit(() -> fileSystem(checks, needsCluster)), checks.fileSystemSilent(NO_ANSWER)));
        if (needsCluster) {
            running.add(new Running(threads.submit(checks::yarnAndQueues), checks.yarnSilent(NO_ANSWER)));
        }
        // One team's broken folder or queue must not keep the service from the others.
        if (needsCluster && !starting) {
            running.add(
                    new Running(threads.submit(() -> security.tenants(checks)), Finding.outage("Tenants", NO_ANSWER)));
        }
        return running;
    }

    private List<Finding> fileSystem(HadoopChecks checks, boolean needsCluster) {
        if (!needsCluster) {
            return security.afterTenantSettings(checks.fileSystem());
        }
        Finding uri = DefaultFileSystemUri.check(hadoop.get().conf());
        if (uri.kind() == Finding.Kind.PROBLEM) {
            return List.of(uri);
        }
        List<Finding> findings = new ArrayList<>(security.afterTenantSettings(uri));
        if (findings.stream().allMatch(Finding::ok)) {
            Stream<Location> allowed =
                    tenants.get().all().stream().flatMap(tenant -> tenant.paths().fileSystems().stream());
            findings.addAll(MountTables.among(
                    Stream.concat(Stream.of(hadoop.get().defaultFileSystem()), allowed),
                    hadoop.get().conf()));
        }
        if (findings.stream().allMatch(Finding::ok)) {
            findings.add(checks.fileSystem());
        }
        return findings;
    }

    private static List<Finding> finish(Running check, long deadline) {
        try {
            return requireNonNull(Uninterruptibles.getUninterruptibly(
                    check.findings(), deadline - System.nanoTime(), TimeUnit.NANOSECONDS));
        } catch (TimeoutException e) {
            return List.of(check.ifSilent());
        } catch (ExecutionException e) {
            return List.of(Finding.problem(check.ifSilent().subject(), "The check failed: " + Finding.cause(e) + "."));
        }
    }
}
