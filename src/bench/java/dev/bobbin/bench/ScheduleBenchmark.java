package dev.bobbin.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.client.Shell;
import dev.bobbin.model.Json;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import dev.bobbin.testing.TopicLog;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** A start counts when a consumer of the events topic has read it, so each figure includes its transaction. */
@Command(name = "schedules", description = "Schedules, pipelines and waiting for data, beside cron and a shell script.")
final class ScheduleBenchmark implements Callable<Integer> {
    private static final int SAMPLES = 21;
    private static final int SCRIPTED_SAMPLES = 5;
    private static final int SCHEDULES = 10_000;
    private static final int WAITING = 1_000;
    private static final Duration IDLE = Duration.ofSeconds(10);

    @Mixin
    Stack stack = new Stack();

    private final Report report = new Report("Measure", "Result", "Beside");
    private Installation bobbin;
    private Replica rest;
    private Jobs jobs;

    @Override
    public Integer call() throws Exception {
        try (Stack running = stack) {
            jobs = new Jobs(running.fileSystem(), running.scratch());
            bobbin = running.installation();
            rest = bobbin.start().awaitLeading();
            bobbin.events();
            steps();
            onTime();
            waitingForData();
            manySchedules();
        }
        report.print();
        return 0;
    }

    private void steps() throws Exception {
        List<ObjectNode> steps = IntStream.rangeClosed(0, SAMPLES)
                .<ObjectNode>mapToObj(
                        step -> jobs.local("step-" + step).put("id", "s" + step).without("requestId"))
                .toList();
        assertThat(bobbin.run(Map.of("type", "pipeline", "requestId", "p", "steps", steps))
                        .get("status")
                        .asText())
                .isEqualTo("SUCCEEDED");
        List<Duration> gaps = IntStream.range(0, SAMPLES)
                .mapToObj(step -> Duration.between(endOf("p.s" + step), startOf("p.s" + (step + 1))))
                .toList();
        script(IntStream.rangeClosed(0, SCRIPTED_SAMPLES).mapToObj(step -> command("scripted-" + step) + " --wait"));
        List<Duration> scripted = IntStream.range(0, SCRIPTED_SAMPLES)
                .mapToObj(step -> Duration.between(endOf("scripted-" + step), startOf("scripted-" + (step + 1))))
                .toList();
        add("From a step's end to the next one's start", gaps, "a script", scripted);
    }

    private void onTime() throws Exception {
        rest.put(
                "/api/templates/tick",
                Map.of(
                        "schedule",
                        Map.of("cron", "* * * * * *"),
                        "request",
                        jobs.local("tick").<ObjectNode>without("requestId")));
        await().atMost(Replica.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> runsOf("tick").size() > SAMPLES);
        rest.delete("/api/templates/tick");
        List<Duration> delays = runsOf("tick").stream()
                .limit(SAMPLES)
                .map(run -> Duration.between(
                        Instant.parse(run.get("nominalTime").asText()),
                        startOf(run.get("jobId").asText())))
                .toList();
        List<Duration> fromCron = new ArrayList<>();
        for (int run = 0; run < SCRIPTED_SAMPLES; run++) {
            Instant fired = Instant.now();
            script(Stream.of(command("cron-" + run)));
            fromCron.add(Duration.between(fired, startOf("cron-" + run)));
            jobs.assertRight(bobbin.awaitResult("cron-" + run));
        }
        add("From a schedule's time to its run's start", delays, "the command in a crontab", fromCron);
    }

    private void waitingForData() throws Exception {
        for (int job = 0; job < WAITING; job++) {
            bobbin.send(jobs.local("waits-" + job).put("waitFor", stack.scratch() + "/absent/" + job + "/_SUCCESS"));
        }
        bobbin.events().awaitKey("waits-" + (WAITING - 1));
        double calls = nameNodeCallsPerSecond();
        Duration present = Report.time(
                () -> jobs.assertRight(bobbin.run(jobs.local("present").put("waitFor", "/"))));
        report.add(
                "1,000 jobs that wait for 1,000 paths",
                String.format(Locale.ROOT, "%.0f NameNode calls a second", calls),
                "a job that is sent behind them, and whose data is there, takes " + present.toMillis() + " ms");
        rest.post("/api/cancel?status=pending", "");
    }

    private void manySchedules() throws Exception {
        Duration without = idleCpu();
        ZonedDateTime due = ZonedDateTime.now(ZoneOffset.UTC).plusSeconds(45).truncatedTo(ChronoUnit.SECONDS);
        Map<String, String> schedule =
                Map.of("cron", "%d %d %d * * *".formatted(due.getSecond(), due.getMinute(), due.getHour()));
        ObjectNode request = jobs.waiting("many/{{date}}").without("requestId");
        Duration applying = Report.time(() -> {
            for (int number = 0; number < SCHEDULES; number++) {
                var unused = bobbin.producer()
                        .send(bobbin.record(Map.of(
                                "type",
                                "template",
                                "requestId",
                                "apply-" + number,
                                "name",
                                "t" + number,
                                "schedule",
                                schedule,
                                "request",
                                request)));
            }
            bobbin.awaitResult("apply-" + (SCHEDULES - 1));
        });
        report.add("Applying 10,000 templates over Kafka", applying, "");
        // The compiler finishes its work on that burst first.
        Thread.sleep(Math.max(
                0,
                Duration.between(Instant.now(), due).minus(IDLE).minusSeconds(3).toMillis()));
        report.add(
                "Processor time in 10 s with 10,000 idle schedules",
                idleCpu().toMillis() + " ms",
                without.toMillis() + " ms with none");
        assertThat(Instant.now()).as("the schedules are not due yet").isBefore(due.toInstant());

        int before = bobbin.events().all().size();
        await().atMost(Replica.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> bobbin.events().all().size() >= before + SCHEDULES);
        List<TopicLog.Message> accepted = bobbin.events().all().subList(before, before + SCHEDULES);
        assertThat(accepted)
                .extracting(TopicLog.Message::key)
                .doesNotHaveDuplicates()
                .allMatch(id -> id.matches("t\\d+\\.\\d{8}T\\d{6}Z"));
        report.add(
                "10,000 schedules due at once, until all are accepted",
                Duration.between(due.toInstant(), accepted.get(SCHEDULES - 1).received()),
                "");
    }

    private Duration idleCpu() throws InterruptedException {
        ProcessHandle service = ProcessHandle.of(rest.process().pid()).orElseThrow();
        Duration before = service.info().totalCpuDuration().orElseThrow();
        Thread.sleep(IDLE.toMillis());
        return service.info().totalCpuDuration().orElseThrow().minus(before);
    }

    /** Of all clients and DataNodes. The NameNode refreshes its figures every 10 s, so this measures between two changes. */
    private double nameNodeCallsPerSecond() throws Exception {
        URL jmx = URI.create("http://" + stack.conf().get("dfs.namenode.http-address")
                        + "/jmx?qry=Hadoop:service=NameNode,name=RpcActivityForPort*")
                .toURL();
        Callable<Long> calls = () -> {
            try (InputStream in = jmx.openStream()) {
                return Json.MAPPER
                        .readTree(in)
                        .at("/beans/0/RpcProcessingTimeNumOps")
                        .asLong();
            }
        };
        long stale = calls.call();
        long first = await().atMost(Replica.PATIENCE).until(calls, count -> count != stale);
        long start = System.nanoTime();
        long second = await().atMost(Replica.PATIENCE).until(calls, count -> count != first);
        return (second - first) / ((System.nanoTime() - start) / 1e9);
    }

    private String command(String id) {
        ObjectNode request = jobs.local(id);
        return "bobbin wordcount %s -o %s --engine local --id %s"
                .formatted(
                        request.at("/inputPaths/0").asText(),
                        request.get("outputPath").asText(),
                        id);
    }

    private void script(Stream<String> commands) throws IOException {
        new Shell(ServerFiles.newFolder("script"), Map.of("BOBBIN_URL", rest.url()))
                .start(commands.collect(Collectors.joining("\n")))
                .exitsWith(0);
    }

    private List<JsonNode> runsOf(String template) {
        return bobbin.results().all().stream()
                .map(TopicLog.Message::json)
                .filter(run -> run.path("template").asText().equals(template))
                .toList();
    }

    private Instant startOf(String id) {
        return bobbin.events()
                .awaitFirst(event -> event.key().equals(id) && event.json().has("startTime"), Replica.PATIENCE)
                .received();
    }

    private Instant endOf(String id) {
        return Instant.parse(bobbin.awaitResult(id).get("finishTime").asText());
    }

    private void add(String measure, List<Duration> own, String peer, List<Duration> peers) {
        report.add(
                measure + ", median of " + own.size(),
                Report.median(own).toMillis() + " ms, slowest "
                        + Collections.max(own).toMillis() + " ms",
                peer + ": " + Report.median(peers).toMillis() + " ms, "
                        + Report.ratio(Report.median(peers), Report.median(own)));
    }
}
