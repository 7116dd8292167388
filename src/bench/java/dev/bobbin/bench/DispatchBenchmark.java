package dev.bobbin.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.model.Json;
import dev.bobbin.service.FilledLedger;
import dev.bobbin.service.FullQueue;
import dev.bobbin.service.Jobs;
import dev.bobbin.service.Yarn;
import dev.bobbin.service.YarnProxy;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.TopicLog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.kafka.clients.producer.ProducerRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "dispatch", description = "The dispatcher: bursts, result latency, polling, memory and takeover.")
final class DispatchBenchmark implements Callable<Integer> {
    private static final int REMEMBERED = 1_000_000;

    enum Part {
        BURST,
        LATENCY,
        POLLING,
        PROGRESS,
        MEMORY,
        TAKEOVER
    }

    @Mixin
    Stack stack = new Stack();

    @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
    List<Part> parts = List.of(Part.values());

    private final Report report = new Report("Measure", "Result", "Beside");
    private Jobs jobs;

    @Override
    public Integer call() throws Exception {
        try (Stack running = stack;
                Yarn yarn = new Yarn(running.conf())) {
            jobs = new Jobs(running.fileSystem(), running.scratch());
            for (Part part : parts) {
                try (Installation bobbin = running.installation()) {
                    switch (part) {
                        case BURST -> burst(bobbin);
                        case LATENCY -> latency(bobbin, yarn);
                        case POLLING -> polling(bobbin, yarn);
                        case PROGRESS -> ProgressTicks.addTo(report);
                        case MEMORY -> memory(bobbin);
                        case TAKEOVER -> takeover(bobbin);
                    }
                }
            }
        }
        report.print();
        return 0;
    }

    private void burst(Installation bobbin) throws Exception {
        // Finished jobs are forgotten, so that every round finds the same heap.
        bobbin.set("bobbin.retention", "20s").start().awaitLeading();
        Bursts.Times times = new Bursts(bobbin, jobs).measure(new AdmissionAlone(stack.confDir()));
        report.add(
                "10,000 requests, durable",
                times.durable(),
                Report.ratio(times.bare(), times.durable()) + " the bare loop's rate (" + millis(times.bare()) + ")");
        report.add(
                "The bare loop, if it also makes each command",
                times.checking(),
                Report.ratio(times.bare(), times.checking()));
        report.add(
                "10,000 requests, decided and in the ledger",
                times.decided(),
                Report.ratio(times.bare(), times.decided()));
        report.add("The same, as a new replica's first work", times.decidedCold(), "");
    }

    private void latency(Installation bobbin, Yarn yarn) throws Exception {
        bobbin.start();
        List<Duration> delays = new ArrayList<>();
        for (int i = 0; i < 11; i++) {
            String id = "latency-" + i;
            JsonNode result = bobbin.run(jobs.onYarn(id));
            jobs.assertRight(result);
            ApplicationId application =
                    ApplicationId.fromString(result.at("/applicationIds/0").asText());
            long finalStatusTime =
                    yarn.client().getApplicationReport(application).getFinishTime();
            delays.add(Duration.between(
                    Instant.ofEpochMilli(finalStatusTime),
                    bobbin.results().awaitKey(id).received()));
        }
        report.add(
                "YARN's final status to the result, median of 11",
                millis(Report.median(delays)),
                "slowest " + millis(Collections.max(delays)));
    }

    private void polling(Installation bobbin, Yarn yarn) throws Exception {
        // It takes the queue's share for masters, so that the applications wait in YARN.
        ApplicationId filler = FullQueue.submitSleeper(yarn.client(), "default", 4096, Set.of());
        try (YarnProxy proxy = new YarnProxy(stack.conf())) {
            Replica replica = bobbin.set("bobbin.max-running", 200)
                    .setInHadoop(YarnConfiguration.RM_ADDRESS, proxy.address())
                    .start();
            int started = 0;
            for (int running : List.of(20, 200)) {
                for (; started < running; started++) {
                    bobbin.send(jobs.onYarn("polled-" + started));
                }
                await().atMost(Replica.PATIENCE)
                        .until(() -> yarn.applicationsOf(bobbin).size() == running);
                // HDFS's writer threads and the last submissions' own calls end within moments.
                Thread.sleep(2_000);
                long lists = proxy.calls("getApplications");
                long reports = proxy.calls("getApplicationReport");
                Thread.sleep(5_000);
                lists = proxy.calls("getApplications") - lists;
                reports = proxy.calls("getApplicationReport") - reports;
                report.add(
                        running + " running jobs",
                        String.format(
                                Locale.ROOT,
                                "%.2f calls a poll, %d polls a second",
                                (double) (lists + reports) / lists,
                                lists / 5),
                        replica.threadDump()
                                        .lines()
                                        .filter(line -> line.startsWith("\""))
                                        .count() + " threads");
            }
            IntStream.range(0, started).forEach(i -> bobbin.send(Map.of("type", "cancel", "jobId", "polled-" + i)));
            IntStream.range(0, started).forEach(i -> bobbin.awaitResult("polled-" + i));
        } finally {
            yarn.client().killApplication(filler);
        }
    }

    private void memory(Installation bobbin) throws Exception {
        Replica empty = bobbin.start();
        empty.run(jobs.onYarn("template"));
        Duration fewJobs = decisionTime(empty, "few");
        empty.stop();
        FilledLedger.fill(bobbin, "template", REMEMBERED);
        Duration restart = Report.time(() -> bobbin.start().awaitLeading());
        Replica full = bobbin.replica();
        full.jcmd("GC.run");
        long usedKb = Pattern.compile("total \\d+K, used (\\d+)K")
                .matcher(full.jcmd("GC.heap_info"))
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
        report.add("Heap with 1,000,000 remembered jobs", usedKb / 1024 + " MB", "of 512 MB");
        report.add("Start to dispatching with them", restart, "");
        report.add(
                "A REST call's decision with them", millis(decisionTime(full, "many")), millis(fewJobs) + " without");
        Random random = new Random(1);
        List<Duration> reads = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            String id = "old-" + random.nextInt(REMEMBERED);
            reads.add(Report.time(
                    () -> assertThat(full.job(id).get("totalWords").asInt()).isEqualTo(6)));
        }
        report.add(
                "Reading one of them at random, median",
                millis(Report.median(reads)),
                "slowest " + millis(Collections.max(reads)));
        jobs.assertRight(full.awaitEnd(
                full.post("/api/jobs/old-0/rerun", "{}").json().get("jobId").asText()));
    }

    private Duration decisionTime(Replica replica, String prefix) throws Exception {
        List<Duration> times = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            ObjectNode request = jobs.waiting(prefix + i);
            times.add(Report.time(() -> replica.submit(request)));
        }
        return Report.median(times.subList(150, 300));
    }

    /** Until a request on each partition of the request topic has been decided, so that intake has moved too. */
    private void takeover(Installation bobbin) throws Exception {
        bobbin.start().awaitLeading();
        TopicLog events = bobbin.events();
        for (String signal : List.of("TERM", "KILL")) {
            List<Duration> times = new ArrayList<>();
            for (int round = 0; round < 3; round++) {
                Replica leader = bobbin.replica();
                bobbin.start();
                await().atMost(Replica.PATIENCE)
                        .until(() -> Stream.of("intake", "dispatcher").allMatch(group -> members(bobbin, group) == 2));
                String id = signal + round + "-";
                times.add(Report.time(() -> {
                    leader.process().signal(signal);
                    bobbin.replica().awaitLeading();
                    for (int partition = 0; partition < 3; partition++) {
                        KafkaClients.get(bobbin.producer()
                                .send(new ProducerRecord<>(
                                        bobbin.topic("requests"),
                                        partition,
                                        null,
                                        Json.write(jobs.waiting(id + partition)))));
                    }
                    IntStream.range(0, 3).forEach(partition -> events.awaitKey(id + partition));
                }));
                leader.process().awaitExit(Replica.PATIENCE);
            }
            report.add(
                    "Takeover after SIG" + signal + ", median of 3",
                    Report.median(times),
                    "slowest " + millis(Collections.max(times)));
        }
    }

    private static int members(Installation bobbin, String suffix) {
        String group = bobbin.topic(suffix);
        return KafkaClients.get(bobbin.kafka()
                        .admin()
                        .describeConsumerGroups(List.of(group))
                        .all())
                .get(group)
                .members()
                .size();
    }

    private static String millis(Duration time) {
        return String.format(Locale.ROOT, time.toMillis() < 100 ? "%.1f ms" : "%.0f ms", time.toNanos() / 1e6);
    }
}
