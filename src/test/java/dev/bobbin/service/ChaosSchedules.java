package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.model.schedule.Cron;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.TopicLog;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A scheduled pipeline, a schedule that skips, and a back-fill, which all go on through the faults of a chaos run. */
final class ChaosSchedules {
    private static final Map<String, String> CRONS = Map.of("chain", "*/15 * * * * *", "skipping", "*/5 * * * * *");

    private final Installation bobbin;
    private final Jobs jobs;
    private final Map<String, Instant> applied = new HashMap<>();
    private int backfills;

    ChaosSchedules(Installation bobbin, Jobs jobs) {
        this.bobbin = bobbin;
        this.jobs = jobs;
        ObjectNode count =
                jobs.local("chain/{{runId}}/count").put("id", "count").without("requestId");
        ObjectNode again = jobs.local("chain/{{runId}}/again")
                .put("id", "again")
                .put("waitFor", "{{steps.count.outputPath}}/_SUCCESS")
                .without("requestId");
        apply("chain", Map.of(), Map.of("type", "pipeline", "steps", List.of(count, again)));
        apply(
                "skipping",
                Map.of("overlap", "skip", "catchUp", "latest"),
                jobs.local("skipping/{{jobId}}").without("requestId"));
    }

    private void apply(String name, Map<String, String> policies, Object request) {
        Map<String, String> schedule = new HashMap<>(policies);
        schedule.put("cron", CRONS.get(name));
        JsonNode result = bobbin.run(Map.of(
                "type",
                "template",
                "requestId",
                "apply-" + name,
                "name",
                name,
                "schedule",
                schedule,
                "request",
                request));
        applied.put(name, Instant.parse(result.at("/answer/changeTime").asText()));
    }

    /** Each covers one time that the one before has, and one more. */
    void sendBackfill() {
        Instant from = Instant.EPOCH.plusSeconds(15L * backfills);
        bobbin.send(Map.of(
                "type",
                "backfill",
                "template",
                "chain",
                "requestId",
                "backfill-" + backfills++,
                "from",
                from,
                "to",
                from.plusSeconds(15)));
    }

    /** Stops the schedules, checks each of their times, and returns a line about them. */
    String check(Replica rest) throws IOException {
        CRONS.keySet()
                .forEach(name -> bobbin.run(Map.of("type", "pause", "requestId", "pause-" + name, "template", name)));
        IntStream.range(0, backfills)
                .forEach(number -> assertThat(bobbin.results()
                                .awaitFirst(
                                        message -> message.key().equals("backfill-" + number), Duration.ofMinutes(10))
                                .json()
                                .get("status")
                                .asText())
                        .isEqualTo("SUCCEEDED"));
        await().atMost(Duration.ofMinutes(10))
                .until(() -> rest.get("/api/jobs?status=pending,running")
                        .json()
                        .get("jobs")
                        .isEmpty());
        StringJoiner summary = new StringJoiner("; ");
        for (String name : CRONS.keySet()) {
            summary.add(check(name, rest.get("/api/templates/" + name).json()));
        }
        return summary.toString();
    }

    private String check(String name, JsonNode template) throws IOException {
        Cron cron = Cron.of(CRONS.get(name), ZoneOffset.UTC);
        Instant paused = Instant.parse(template.at("/pause/time").asText());
        List<Instant> expected = new ArrayList<>(
                cron.between(applied.get(name).plusMillis(1), paused).toList());
        if (name.equals("chain")) {
            expected.addAll(cron.between(Instant.EPOCH, Instant.EPOCH.plusSeconds(15L * backfills))
                    .toList());
        }
        List<Instant> skipped = template.get("skips")
                .valueStream()
                .flatMap(skip -> cron.between(
                        Instant.parse(skip.get("from").asText()),
                        Instant.parse(skip.get("to").asText())))
                .filter(time -> !time.isAfter(paused))
                .toList();
        await().untilAsserted(() -> assertThat(Stream.concat(
                        skipped.stream(),
                        runsOf(name)
                                .map(run -> Instant.parse(run.get("nominalTime").asText()))))
                .as("the times of " + name)
                .containsExactlyInAnyOrderElementsOf(expected));
        for (JsonNode run : runsOf(name).toList()) {
            assertThat(run.get("status").asText()).as("%s", run).isEqualTo("SUCCEEDED");
            for (JsonNode step : run.path("steps")) {
                jobs.assertRight(bobbin.awaitResult(step.get("jobId").asText()));
                assertThat(jobs
                                .outputsOf("chain/" + run.get("jobId").asText() + "/"
                                        + step.get("id").asText())
                                .stream()
                                .filter(folder -> !folder.startsWith("_")))
                        .hasSize(1);
            }
        }
        return "%s: %d times, %d runs, %d skipped"
                .formatted(name, expected.size(), runsOf(name).count(), skipped.size());
    }

    private Stream<JsonNode> runsOf(String name) {
        return bobbin.results().all().stream()
                .map(TopicLog.Message::json)
                .filter(result -> result.path("template").asText().equals(name));
    }
}
