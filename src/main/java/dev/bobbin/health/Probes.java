package dev.bobbin.health;

import static java.util.Objects.requireNonNull;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.ledger.LedgerReader;
import dev.bobbin.threads.Daemons;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Asks Kafka, the file system and YARN every few seconds, so that a health request never waits for them. */
@Singleton
public final class Probes {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final Duration FIRST_INTERVAL = Duration.ofMillis(200);
    private static final Duration STALE_AFTER = Duration.ofSeconds(10);

    private record Answer(Finding finding, long time) {}

    private final Map<String, Supplier<Finding>> probes = new LinkedHashMap<>();
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();
    private final ScheduledExecutorService threads = Daemons.scheduler("probe", 3);

    Probes(Hadoop hadoop, ResourceManager yarn, LedgerReader reader, KafkaChecks kafka, ReachedAddresses reached) {
        HadoopChecks checks = new HadoopChecks(hadoop, yarn);
        probes.put(KafkaChecks.KAFKA, () -> ledger(reader, kafka));
        probes.put(HadoopChecks.FILE_SYSTEM, checks::fileSystem);
        if (hadoop.hasCluster()) {
            probes.put(HadoopChecks.YARN, () -> {
                Finding finding = checks.resourceManager();
                if (finding.ok() && latest(HadoopChecks.FILE_SYSTEM).ok()) {
                    reached.note(hadoop.conf());
                }
                return finding;
            });
        }
    }

    public void start() {
        probes.keySet().forEach(subject -> threads.execute(() -> ask(subject)));
    }

    public void stop() {
        threads.shutdownNow();
    }

    public boolean reachesKafka() {
        return latest(KafkaChecks.KAFKA).ok();
    }

    public List<Finding> all() {
        return probes.keySet().stream().map(this::latest).toList();
    }

    Finding latest(String subject) {
        Answer answer = answers.get(subject);
        return answer == null || System.nanoTime() - answer.time() > STALE_AFTER.toNanos()
                ? Finding.problem(subject, "No recent answer.")
                : answer.finding();
    }

    private void ask(String subject) {
        Finding finding = requireNonNull(probes.get(subject)).get();
        answers.put(subject, new Answer(finding, System.nanoTime()));
        var unused = threads.schedule(
                () -> ask(subject), (finding.ok() ? INTERVAL : FIRST_INTERVAL).toMillis(), TimeUnit.MILLISECONDS);
    }

    private static Finding ledger(LedgerReader reader, KafkaChecks kafka) {
        try {
            return reader.catchUp(Duration.ofSeconds(5))
                    ? Finding.ok(KafkaChecks.KAFKA, "the ledger is up to date")
                    : Finding.problem(KafkaChecks.KAFKA, "This replica is still reading the ledger.");
        } catch (RuntimeException | InterruptedException e) {
            return kafka.silent(Finding.cause(e));
        }
    }
}
