package dev.bobbin.operations;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What the dashboard's panels about jobs must show, worked out from the jobs as REST reports them. */
record ExpectedPanels(List<JsonNode> jobs, Set<Double> bucketBounds) {
    /** Prometheus extrapolates an increase by up to one scrape interval. */
    private static final int TOLERANCE_PERCENT = 8;

    /** Takes the panels that it has checked out of the map. */
    void check(Map<String, Map<String, Double>> panels) {
        List<JsonNode> ended = having("finishTime");
        Map<String, Double> endings = count(ended, "/status");
        Map<String, Double> active =
                count(jobs.stream().filter(job -> !job.has("finishTime")).toList(), "/status");
        List<JsonNode> ran = ended.stream().filter(job -> job.has("startTime")).toList();
        double[] durations = ran.stream()
                .mapToDouble(job -> between(job, "startTime", "finishTime"))
                .toArray();
        double[] waits = ran.stream()
                .mapToDouble(job -> between(job, "submitTime", "startTime"))
                .toArray();
        double mean = Arrays.stream(durations).average().orElse(Double.NaN);
        double accepted = ended.size() - endings.getOrDefault("REJECTED", 0.0);

        assertAbout(panels.remove("Success rate"), Map.of("", endings.getOrDefault("SUCCEEDED", 0.0) / accepted));
        assertAbout(panels.remove("Mean duration"), Map.of("", mean));
        assertP95(panels.remove("p95 duration").get(""), durations);
        assertThat(panels.remove("Running").get("")).isEqualTo(active.getOrDefault("RUNNING", 0.0));
        assertThat(panels.remove("Waiting").get("")).isEqualTo(active.getOrDefault("PENDING", 0.0));
        assertAbout(panels.remove("Running and waiting jobs"), active);
        assertAbout(
                panels.remove("Throughput"),
                Maps.transformValues(endings, count -> count * 60 / Dashboard.RANGE_SECONDS));
        assertThat(panels.remove("Failures by cause"))
                .isEqualTo(count(
                        having("error").stream()
                                .filter(job -> !job.get("status").asText().equals("REJECTED"))
                                .toList(),
                        "/error/code"));
        assertAbout(
                panels.remove("Data"), Map.of("read", perSecond("BYTES_READ"), "ingested", perSecond("BYTES_COPIED")));

        assertAbout(panels.remove("Cores by tenant"), usageByTenant("vcoreSeconds"));
        assertAbout(
                panels.remove("Memory by tenant"),
                Maps.transformValues(usageByTenant("memoryMbSeconds"), megabytes -> megabytes * (1 << 20)));

        Map<String, Double> duration = panels.remove("Duration");
        assertAbout(Map.of("", duration.get("mean")), Map.of("", mean));
        assertP95(duration.get("p95"), durations);

        Map<String, Double> before = panels.remove("Before a job runs");
        assertP95(before.get("waiting, p95"), waits);
        // Results do not say when a job was submitted, only that it was after its start.
        assertThat(before.get("submitting, p95")).isStrictlyBetween(0.0, 300.0);

        checkSlowest(panels.remove("Ten slowest jobs"));
    }

    private void checkSlowest(Map<String, Double> rows) {
        Map<String, Double> shown = new HashMap<>();
        rows.forEach((row, seconds) -> shown.put(row.substring(0, row.indexOf(' ')), seconds));
        Map<String, Double> elapsed = having("startTime").stream()
                .collect(Collectors.toMap(
                        job -> job.get("jobId").asText(), job -> between(job, "startTime", "finishTime")));
        assertThat(shown).hasSize(Math.min(10, elapsed.size()));
        double fastestShown = Collections.min(shown.values());
        for (JsonNode job : having("startTime")) {
            String id = job.get("jobId").asText();
            if (!job.has("finishTime")) {
                assertThat(shown.get(id)).as(id).isBetween(elapsed.get(id) - 5, elapsed.get(id));
            } else if (shown.containsKey(id)) {
                assertThat(shown.get(id)).as(id).isEqualTo(elapsed.get(id));
            } else {
                assertThat(elapsed.get(id)).as(id).isLessThanOrEqualTo(fastestShown);
            }
        }
    }

    /** Of fewer than twenty values, it is in the bucket of the largest. */
    private void assertP95(double shown, double[] values) {
        assertThat(values).hasSizeLessThan(20);
        if (values.length == 0) {
            assertThat(shown).isNaN();
            return;
        }
        NavigableSet<Double> bounds = new TreeSet<>(bucketBounds);
        double upper = bounds.ceiling(Arrays.stream(values).max().orElseThrow());
        assertThat(shown).isBetween(requireNonNullElse(bounds.lower(upper), 0.0), upper);
    }

    /** A series that is not expected may be there at zero. */
    private static void assertAbout(Map<String, Double> shown, Map<String, Double> expected) {
        assertThat(shown.keySet()).containsAll(expected.keySet());
        shown.forEach((series, value) -> assertThat(value)
                .as("'%s' of %s", series, shown)
                .isCloseTo(expected.getOrDefault(series, 0.0), withinPercentage(TOLERANCE_PERCENT)));
    }

    private double perSecond(String counter) {
        return jobs.stream()
                        .mapToDouble(job -> job.at("/counters/" + counter).asDouble())
                        .sum()
                / Dashboard.RANGE_SECONDS;
    }

    private Map<String, Double> usageByTenant(String field) {
        return having("usage").stream()
                .collect(Collectors.toMap(
                        job -> job.get("tenant").asText(),
                        job -> job.at("/usage/" + field).asDouble() / Dashboard.RANGE_SECONDS,
                        Double::sum));
    }

    private List<JsonNode> having(String field) {
        return jobs.stream().filter(job -> job.has(field)).toList();
    }

    private static Map<String, Double> count(List<JsonNode> jobs, String field) {
        return jobs.stream().collect(Collectors.toMap(job -> job.at(field).asText(), job -> 1.0, Double::sum));
    }

    /** In seconds, and until now if the second time has not come. */
    static double between(JsonNode job, String from, String to) {
        Instant end = job.has(to) ? Instant.parse(job.get(to).asText()) : Instant.now();
        return Duration.between(Instant.parse(job.get(from).asText()), end).toMillis() / 1000.0;
    }
}
