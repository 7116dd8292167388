package dev.bobbin.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.service.Chaos.Fault;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.TopicLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real processes under random faults. {@code -Dchaos.faults=300} is the long form; {@code -Dchaos.seed} varies it. */
@Tag("long")
class ChaosIT {
    private static final int FAULTS = Integer.getInteger("chaos.faults", Fault.values().length);
    private static final long SEED = Long.getLong("chaos.seed", 1);
    private static final Pattern ACCEPTED = Pattern.compile("Storing application with id (application_\\d+_\\d+)");

    private final Random random = new Random(SEED);
    private final Jobs jobs = new Jobs();
    private final Set<String> sent = new LinkedHashSet<>();
    private final Set<String> cancelled = new HashSet<>();
    private final Set<String> malformed = new HashSet<>();

    @Test
    void everyRequestEndsInOneRightResultAndEveryAttemptIsOneApplication() throws Exception {
        int earlierApplications = acceptedByYarn().size();
        Map<Fault, Integer> struck = new EnumMap<>(Fault.class);
        try (Installation bobbin =
                Installation.create().set("bobbin.session-timeout", "6s").set("bobbin.retry-delay", "1s")) {
            Chaos chaos = new Chaos(bobbin, random);
            ChaosSchedules schedules = new ChaosSchedules(bobbin, jobs);
            for (int i = 0; i < FAULTS; i++) {
                // Each kind once, and then the two hardest for half of the rest.
                List<Fault> kinds = List.of(Fault.values());
                Fault fault = kinds.get(i < kinds.size() ? i : random.nextInt(random.nextBoolean() ? 2 : kinds.size()));
                struck.merge(fault, 1, Integer::sum);
                chaos.strike(fault, () -> {
                    schedules.sendBackfill();
                    sendSome(bobbin, chaos.anyReplica());
                });
            }

            List<JsonNode> results = checkResults(bobbin);
            String times = schedules.check(chaos.anyReplica());
            List<String> applications = acceptedByYarn();
            applications = applications.subList(earlierApplications, applications.size());
            List<String> recorded = new ArrayList<>();
            results.forEach(result -> result.get("applicationIds").forEach(id -> recorded.add(id.asText())));
            assertThat(applications).isNotEmpty().doesNotHaveDuplicates().isSubsetOf(recorded);
            assertThat(recorded).doesNotHaveDuplicates();
            Map<String, Long> retries = checkRetries(results, chaos.anyReplica());
            await().atMost(Replica.PATIENCE).untilAsserted(() -> {
                assertThat(Yarn.shared().applicationsOf(bobbin))
                        .noneMatch(application ->
                                application.getFinalApplicationStatus() == FinalApplicationStatus.UNDEFINED);
                assertThat(jobs.leftovers(bobbin)).isEmpty();
            });
            assertThat(bobbin.results().all()).extracting(TopicLog.Message::key).doesNotHaveDuplicates();
            assertThat(bobbin.results().all())
                    .filteredOn(result -> result.header("correlation-id") != null)
                    .hasSameSizeAs(sent);
            System.out.printf(
                    "Chaos, seed %d: %d faults %s%n  %d requests, %d results %s%n  %d applications accepted by YARN, %d ids recorded, retries %s%n  %s%n",
                    SEED,
                    FAULTS,
                    struck,
                    sent.size(),
                    results.size(),
                    results.stream()
                            .collect(Collectors.groupingBy(
                                    result -> result.get("status").asText(), Collectors.counting())),
                    applications.size(),
                    recorded.size(),
                    retries,
                    times);
        }
    }

    private void sendSome(Installation bobbin, Replica rest) {
        for (boolean onYarn : List.of(true, false, false)) {
            String id = "chaos-" + sent.size();
            ObjectNode request = onYarn ? jobs.onYarn(id) : jobs.local(id);
            sent.add(id);
            switch (random.nextInt(onYarn ? 7 : 8)) {
                case 0, 1 ->
                    await().atMost(Replica.PATIENCE)
                            .pollDelay(Duration.ZERO)
                            .until(() -> rest.post("/api/jobs", request, "correlation-id", id)
                                            .status()
                                    < 300);
                case 2, 3 -> bobbin.send(request.without("requestId"), "correlation-id", id);
                case 4, 5 -> {
                    bobbin.send(request, "correlation-id", id);
                    bobbin.send(request, "correlation-id", id);
                }
                case 6 -> {
                    bobbin.send(request, "correlation-id", id);
                    bobbin.events().awaitKey(id);
                    bobbin.send(Map.of("type", "cancel", "jobId", id));
                    cancelled.add(id);
                }
                default -> {
                    bobbin.send(request.put("typo", 1), "correlation-id", id);
                    malformed.add(id);
                }
            }
        }
    }

    private List<JsonNode> checkResults(Installation bobbin) throws IOException {
        List<JsonNode> results = new ArrayList<>();
        for (String id : sent) {
            JsonNode result = bobbin.results()
                    .awaitFirst(message -> id.equals(message.header("correlation-id")), Duration.ofMinutes(10))
                    .json();
            results.add(result);
            boolean killed = cancelled.contains(id) && result.has("error");
            if (malformed.contains(id) || killed) {
                assertThat(Jobs.errorCode(result)).isEqualTo(killed ? "CANCELLED" : "INVALID_REQUEST");
            } else {
                jobs.assertRight(result);
            }
            assertThat(jobs.outputsOf(id).stream().filter(name -> !name.startsWith("_")))
                    .as(id)
                    .hasSize(result.has("error") ? 0 : 1);
        }
        await().untilAsserted(() -> assertThat(bobbin.deadLetters().all())
                .extracting(letter -> letter.header("correlation-id"))
                .containsExactlyInAnyOrderElementsOf(malformed));
        return results;
    }

    /** A job on YARN runs again only for a fault of the cluster, never because a replica went away. */
    private static Map<String, Long> checkRetries(List<JsonNode> results, Replica rest) {
        Map<String, Long> reasons = new TreeMap<>();
        for (JsonNode result : results) {
            JsonNode attempts = rest.job(result.get("jobId").asText()).get("attempts");
            for (int i = 0; i < attempts.size() - 1; i++) {
                String engine = result.get("engine").asText();
                JsonNode error = attempts.get(i).get("error");
                if (engine.equals("yarn")) {
                    assertThat(error.get("message").asText())
                            .containsAnyOf(
                                    "YARN has no record",
                                    "The application failed",
                                    "A task failed",
                                    "left no history file");
                }
                reasons.merge(engine + " " + error.get("code").asText(), 1L, Long::sum);
            }
        }
        return reasons;
    }

    /** From the ResourceManager's log, which outlives its memory. */
    private static List<String> acceptedByYarn() throws IOException {
        Path log = HadoopCluster.shared().confDir().resolveSibling("logs/resourcemanager.log");
        return ACCEPTED.matcher(new String(Files.readAllBytes(log), UTF_8))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
