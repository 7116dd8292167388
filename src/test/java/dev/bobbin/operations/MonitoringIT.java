package dev.bobbin.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.io.Closer;
import dev.bobbin.model.Json;
import dev.bobbin.service.FullQueue;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import dev.bobbin.testing.ftp.ApacheFtp;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Prometheus watches two replicas run good and failing jobs, before and after one takes over from the other. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("long")
class MonitoringIT {
    private static final String FILE = "ten bytes\n";
    private static final int UNREAD_REQUESTS = 3;

    private final Closer closer = Closer.create();
    private Installation bobbin;
    private Jobs jobs;
    private Prometheus prometheus;
    private Dashboard dashboard;
    private Replica first;
    private Replica second;
    private Replica monitored;
    private List<JsonNode> all;

    @BeforeAll
    void runJobsThroughATakeover() throws Exception {
        start();
        FullQueue queue = new FullQueue();
        closeLater(queue);
        first.submit(jobs.held("held"));
        closeLater(() -> {
            second.post("/api/jobs/held/cancel", "");
            second.awaitEnd("held");
        });
        first.submit(jobs.waiting("cancelled").put("queue", FullQueue.NAME));
        prometheus.awaitValue("count(hadoop_jobs_total{queue='small', status='KILLED'})", 2);

        jobs.assertRight(first.run(jobs.local("named").put("name", "nightly")));
        for (int i = 0; i < 7; i++) {
            jobs.assertRight(second.run(jobs.local("good-" + i)));
        }
        first.run(jobs.local("missing-0").put("inputPaths", "/nowhere"));
        first.run(Map.of(
                "type",
                "ftp-ingest",
                "engine",
                "local",
                "server",
                "partner",
                "sourcePath",
                "/",
                "outputPath",
                "file://" + bobbin.localFolder()));
        second.post("/api/jobs", "not JSON");
        prometheus.awaitValue("sum(hadoop_jobs_total)", 11);
        assertThat(prometheus.query("sum by (status) (hadoop_jobs_active)", "status"))
                .isEqualTo(Map.of("PENDING", 1.0, "RUNNING", 1.0));
        // With few samples, Prometheus's extrapolation would be more than the tolerance.
        prometheus.awaitValue("min(count_over_time(hadoop_jobs_total[10m])) >= bool 16", 1);

        first.stop();
        monitored.awaitLeading();
        jobs.assertRight(second.run(jobs.local("good-7")));
        bobbin.sendAs("sales", jobs.local("good-8"));
        JsonNode ofSales = bobbin.log("sales.results").awaitKey("sales~good-8").json();
        second.run(jobs.local("missing-1").put("inputPaths", "/nowhere"));
        second.post("/api/jobs/cancelled/cancel", "");
        runASchedule();
        leaveRequestsUnread();
        all = ImmutableList.<JsonNode>builder()
                .addAll(second.get("/api/jobs").json().get("jobs"))
                .add(ofSales)
                .build();
    }

    private void start() throws Exception {
        Path folder = ServerFiles.newFolder("monitoring");
        Path rules = Manifests.render("""
                prometheusRule:
                  enabled: true
                  namedJobs: [{name: nightly, within: 1h}, {name: never, within: 1h}]
                """, "--set", Manifests.REQUIRED).writeRules(folder);
        jobs = new Jobs();
        bobbin = Installation.create()
                .set("bobbin.max-waiting", 4)
                .set("bobbin.management.token", Prometheus.TOKEN)
                .set("quarkus.log.console.json.enabled", true)
                .set("bobbin.shared-requests", true)
                .set("bobbin.paths.allowed", "/jobs,/nowhere")
                .set("bobbin.tenants.sales.paths", "/jobs");
        closeLater(bobbin);
        Path served = Files.createDirectory(folder.resolve("ftp"));
        Files.writeString(served.resolve("file.txt"), FILE);
        ApacheFtp ftp = new ApacheFtp(served, "ftp");
        closeLater(ftp);
        ftp.settings().forEach((name, value) -> bobbin.set("bobbin.servers.partner." + name, value));

        List<Replica> replicas = new ArrayList<>();
        List<Replica> management = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            int port = Ports.free();
            replicas.add(bobbin.set("bobbin.management.port", port).launch());
            management.add(
                    new Replica(bobbin.replica().process(), port, "Authorization", "Bearer " + Prometheus.TOKEN));
        }
        prometheus = new Prometheus(folder, rules, management);
        closeLater(prometheus);
        dashboard = new Dashboard(prometheus);
        management.forEach(Replica::awaitReady);
        prometheus.awaitValue("count(bobbin_dispatcher_leading) == 2 and sum(bobbin_dispatcher_leading) == 1", 2);
        int leader = management.get(0).isLeading() ? 0 : 1;
        first = replicas.get(leader);
        second = replicas.get(1 - leader);
        monitored = management.get(1 - leader);
    }

    /** Its one run waits for data that never comes, so it is late and makes the later times overlap. */
    private void runASchedule() {
        ObjectNode request = jobs.local("").put("waitFor", "/jobs/never").without("requestId");
        second.put(
                "/api/templates/stuck",
                Map.of(
                        "schedule",
                        Map.of("cron", "* * * * * *", "overlap", "skip", "lateAfter", "1s"),
                        "request",
                        request));
        prometheus.awaitValue(
                "count(bobbin_schedule_late_seconds and on (template) bobbin_schedule_last_skip_timestamp_seconds)", 1);
        second.post("/api/templates/stuck/pause", "");
    }

    /** Intake stops reading when a tenant has its share of the waiting jobs, which is two. */
    private void leaveRequestsUnread() {
        second.submit(jobs.waiting("waiting"));
        for (int i = 0; i < UNREAD_REQUESTS; i++) {
            bobbin.send(jobs.local("unread-" + i));
        }
        prometheus.awaitValue("sum(bobbin_request_lag_records)", UNREAD_REQUESTS);
    }

    @AfterAll
    void stop() throws IOException {
        closer.close();
    }

    @Test
    void theJobsEndedAsPlanned() {
        assertThat(all.stream()
                        .collect(Collectors.groupingBy(job -> job.get("status").asText(), Collectors.counting())))
                .isEqualTo(Map.of(
                        "SUCCEEDED", 11L, "FAILED", 2L, "KILLED", 1L, "REJECTED", 1L, "RUNNING", 1L, "PENDING", 2L));
    }

    @Test
    void everyPanelShowsWhatHappened() {
        eventually(() -> {
            Map<String, Map<String, Double>> panels = dashboard.panels(Map.of());
            expected(all).check(panels);

            assertThat(panels.remove("Named jobs"))
                    .hasSize(1)
                    .hasEntrySatisfying(
                            "default nightly",
                            age -> assertThat(age)
                                    .isCloseTo(
                                            ExpectedPanels.between(second.job("named"), "finishTime", "now"),
                                            within(5.0)));
            assertThat(panels.remove("Runs of templates")).isEmpty();
            assertThat(panels.remove("Skipped times")).containsOnlyKeys("overlap");
            assertThat(panels.remove("Failing schedules")).isEmpty();
            assertThat(panels.remove("Late schedules")).containsOnlyKeys("default stuck");
            assertThat(panels.remove("Skipping schedules")).containsOnlyKeys("default stuck overlap");
            assertThat(panels.remove("Paused schedules")).containsOnlyKeys("default stuck request");
            assertThat(panels)
                    .isEqualTo(Map.of(
                            "Dispatchers", Map.of("", 1.0),
                            "Dead letters by cause", Map.of("INVALID_REQUEST", 1.0),
                            "Request lag",
                                    Map.of(
                                            bobbin.topic("requests"),
                                            (double) UNREAD_REQUESTS,
                                            bobbin.topic("sales.requests"),
                                            0.0,
                                            bobbin.topic("commands"),
                                            0.0),
                            "Who leads", Map.of("127.0.0.1:" + monitored.port(), 1.0),
                            "Kafka and Hadoop", Map.of("kafka", 1.0, "filesystem", 1.0, "yarn", 1.0)));
        });
    }

    @ParameterizedTest
    @CsvSource({"type, ftp-ingest", "type, wordcount", "queue, small", "tenant, sales"})
    void aFilterNarrowsThePanels(String filter, String value) {
        List<JsonNode> chosen = all.stream()
                .filter(job -> job.path(filter).asText().equals(value))
                .toList();
        eventually(() -> expected(chosen).check(dashboard.panels(Map.of(filter, value))));
    }

    @Test
    void theTenantFilterNarrowsThePanelsThatHaveNoTypeOrQueue() {
        eventually(() -> assertThat(dashboard.panels(Map.of("tenant", "sales")))
                .containsEntry("Named jobs", Map.of())
                .containsEntry("Dead letters by cause", Map.of())
                .containsEntry("Request lag", Map.of(bobbin.topic("sales.requests"), 0.0)));
    }

    @Test
    void theFiltersOfferWhatThereIs() {
        eventually(() -> assertThat(dashboard.menus())
                .isEqualTo(Map.of(
                        "namespace", Set.of("bobbin"),
                        "job", Set.of("bobbin"),
                        "tenant", Set.of("default", "sales"),
                        "type", Set.of("ftp-ingest", "jar", "spark", "wordcount", "unknown"),
                        "queue", Set.of("default", "small"))));
    }

    @Test
    void theSuccessorReportsItsPredecessorsJobs() {
        assertThat(monitored.metric("hadoop_job_status", "job_id=\"missing-0\"", "status=\"FAILED\""))
                .isOne();
        assertThat(monitored.metric("hadoop_job_status", "job_id=\"held\"")).isOne();
        assertThat(monitored.metric("hadoop_job_read_bytes_total")).isEqualTo(2.0 * Jobs.TEXT.length());
        assertThat(monitored.metric("hadoop_job_submit_seconds_count")).isEqualTo(2);
        prometheus.awaitValue("sum(max_over_time(hadoop_job_ingested_bytes_total[15m]))", FILE.length());
        prometheus.awaitValue("sum(max_over_time(hadoop_jobs_total[15m]))", 15);
    }

    @Test
    void theChartsAlertsReadTheRealMetrics() {
        eventually(() -> assertThat(prometheus.query("ALERTS", "alertname", "code", "name"))
                .containsOnlyKeys(
                        "BobbinJobsFailing INPUT_NOT_FOUND ",
                        "BobbinDeadLetters INVALID_REQUEST ",
                        "BobbinScheduleLate  ",
                        "BobbinScheduleSkipped  ",
                        "BobbinNamedJobLate  never"));
    }

    @Test
    void theMetricsAreWellFormedAndNameNothingThatACallerMadeUp() throws Exception {
        second.get("/made-up");
        second.get("/api/jobs/made-up");
        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        URI base = URI.create("http://127.0.0.1:" + second.port());
        http.send(
                HttpRequest.newBuilder(base.resolve("/api/jobs"))
                        .method("MADE-UP", HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.discarding());
        eventually(() -> assertThat(monitored.metric("http_server_requests_seconds_count", "method=\"other\""))
                .isOne());

        String metrics = http.send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + monitored.port() + "/q/metrics"))
                                .header("Accept", "text/plain")
                                .header("Authorization", "Bearer " + Prometheus.TOKEN)
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .body();
        assertThat(metrics).contains("hadoop_jobs_total").doesNotContainIgnoringCase("made-up");
        Program.named("promtool").run(metrics, "check", "metrics");
        Program.named("promtool").run(monitored.get("/q/metrics").body(), "check", "metrics");
    }

    @Test
    void theLogIsJsonWithJobIdsAndNoChatter() {
        List<JsonNode> lines = first.process()
                .output()
                .lines()
                .map(line -> Json.read(line.getBytes(UTF_8), JsonNode.class))
                .toList();

        assertThat(lines)
                .extracting(line -> line.get("loggerName").asText())
                .allMatch(name -> name.matches("dev\\.bobbin\\..*|io\\.quarkus"));
        assertThat(lines)
                .filteredOn(line -> line.at("/mdc/jobId").asText().equals("named"))
                .extracting(line -> line.get("message").asText())
                .containsExactly(
                        "Job named was submitted by an unauthenticated caller",
                        "Job named runs attempt 1 on the local engine",
                        "Job named SUCCEEDED");
        assertThat(lines)
                .anyMatch(line -> line.get("message").asText().startsWith("Job held runs attempt 1 as application_"));
    }

    private ExpectedPanels expected(List<JsonNode> chosen) throws IOException {
        Set<String> bounds = prometheus
                .query("count by (le) (hadoop_job_duration_seconds_bucket{le!='+Inf'})", "le")
                .keySet();
        return new ExpectedPanels(chosen, bounds.stream().map(Double::valueOf).collect(Collectors.toSet()));
    }

    private static void eventually(org.awaitility.core.ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(30))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(500))
                .ignoreExceptions()
                .untilAsserted(assertion);
    }

    private void closeLater(AutoCloseable resource) {
        closer.register(() -> {
            try {
                resource.close();
            } catch (Exception e) {
                throw new IOException(e);
            }
        });
    }
}
