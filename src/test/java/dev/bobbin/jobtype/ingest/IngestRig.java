package dev.bobbin.jobtype.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.files.Scratch;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.engine.local.LocalEngine;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.model.state.Submission;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.testing.MemoryLineage;
import dev.bobbin.testing.TestHadoop;
import dev.bobbin.testing.TestJobs;
import io.smallrye.config.SmallRyeConfig;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Takes ingest jobs through the steps that the dispatcher would, on the real local engine, into one output folder. */
final class IngestRig {
    private static final AtomicLong SEQUENCE = new AtomicLong();
    private static final LocalEngine ENGINE = new LocalEngine(TestHadoop.cluster(TestHadoop.with(Map.of())));

    final Path output;
    final FileSystem fs;
    final Hadoop hadoop;
    final IngestJobType type;
    Tenant tenant;
    final MemoryLineage ledger = new MemoryLineage();
    private final Cluster cluster;
    private final Path work;

    /** The output and the attempts' folders go below {@code base}. */
    IngestRig(Hadoop hadoop, Path base, Map<String, String> server, Map<String, String> settings) throws IOException {
        this.hadoop = hadoop;
        this.cluster = TestHadoop.cluster(hadoop);
        this.fs = base.getFileSystem(hadoop.conf());
        this.output = new Path(base, "out");
        this.work = new Path(base, "attempts/installation-" + SEQUENCE.incrementAndGet());
        SmallRyeConfig config = TestSettings.of(server, settings);
        this.tenant = TestHadoop.tenant(hadoop, Location.of(base).toString());
        this.type = new IngestJobType(
                config.getConfigMapping(ServerSettings.class), config.getConfigMapping(IngestSettings.class));
    }

    static IngestRig onDisk(java.nio.file.Path folder, Map<String, String> server) throws IOException {
        return onDisk(folder, server, Map.of());
    }

    static IngestRig onDisk(java.nio.file.Path folder, Map<String, String> server, Map<String, String> settings)
            throws IOException {
        return new IngestRig(TestHadoop.with(Map.of()), Location.onDisk(folder).toPath(), server, settings);
    }

    /** Fields come as name, value, name, value, and replace those of a request for the whole server. */
    IngestSpec admit(Object... fields) {
        return type.admit(Json.MAPPER.convertValue(sent(fields), IngestSpec.class), tenant);
    }

    private Map<Object, Object> sent(Object... fields) {
        Map<Object, Object> request = new HashMap<>(Map.of(
                "server",
                "partner",
                "sourcePath",
                "/",
                "outputPath",
                Location.of(output).toString()));
        for (int i = 0; i < fields.length; i += 2) {
            request.put(fields[i], fields[i + 1]);
        }
        return request;
    }

    Run run(Object... fields) throws IOException {
        return plan(fields).start().finish();
    }

    Run plan(Object... fields) throws IOException {
        return new Run(newJob(request(fields), null));
    }

    JobRequest request(Object... fields) {
        return TestJobs.request(job -> {
            job.type = type.name();
            job.engine = EngineKind.LOCAL;
            job.spec = admit(fields);
            job.asSent = sent(fields);
        });
    }

    private JobState newJob(JobRequest request, JobId rerunOf) {
        long sequence = SEQUENCE.incrementAndGet();
        return JobState.pending(
                Submission.of(new JobId("pull-" + sequence), sequence, Instant.now(), null, request, Map.of())
                        .asRerun(rerunOf, Map.of(), null));
    }

    /** Puts a job that has ended into the ledger, as an earlier release left it there. */
    JobState remember(String id, Instant time, JobStatus status, JobId rerunOf, Object... fields) {
        Submission submission = Submission.of(
                        new JobId(id), SEQUENCE.incrementAndGet(), time, null, request(fields), Map.of())
                .asRerun(rerunOf, Map.of(), null);
        JobState started = JobState.pending(submission).startAttempt(time);
        JobState job = started.with(started.attempt().ended(null, time)).finish(status, null, time);
        ledger.put(job);
        return job;
    }

    /** What a reader sees in the output, by relative name. */
    Map<String, String> texts() throws IOException {
        Map<String, String> texts = new TreeMap<>();
        for (String name : names(output)) {
            if (!name.startsWith("_bobbin/")) {
                texts.put(name, new String(bytes(name), UTF_8));
            }
        }
        return texts;
    }

    /** Every file below a folder. */
    List<String> names(Path folder) throws IOException {
        List<String> names = new ArrayList<>();
        for (FileStatus entry : fs.exists(folder) ? fs.listStatus(folder) : new FileStatus[0]) {
            String name = entry.getPath().getName();
            (entry.isFile() ? List.of("") : names(entry.getPath()))
                    .forEach(below -> names.add(RemotePaths.join(name, below)));
        }
        return names;
    }

    byte[] bytes(String name) throws IOException {
        try (InputStream in = fs.open(new Path(output, name))) {
            return in.readAllBytes();
        }
    }

    void write(String name, String text) throws IOException {
        try (OutputStream out = fs.create(new Path(output, name), true)) {
            out.write(text.getBytes(UTF_8));
        }
    }

    /** The files that {@code inputFrom} would read, relative to the output. */
    List<String> broughtBy(Run run) throws IOException {
        int prefix = output.toUri().getPath().length() + 1;
        return pin(run.job, newReader()).stream()
                .map(file -> file.toUri().getPath().substring(prefix))
                .toList();
    }

    /** The texts that {@code inputFrom} would count. */
    List<String> count(Run run) throws IOException {
        return count(run.job);
    }

    List<String> count(JobState ingest) throws IOException {
        return textsOf(pin(ingest, newReader()));
    }

    /** What the count of a failed pull reads, once it is rerun to follow this run. */
    List<String> recount(Run run) throws IOException {
        return textsOf(IngestedFiles.pin(
                ledger.triesOf(JobOutline.of(run.job)).stream()
                        .map(one -> ledger.find(one.id()).orElseThrow())
                        .toList(),
                true,
                hadoop.conf(),
                newReader()));
    }

    private List<String> textsOf(List<Path> files) throws IOException {
        List<String> texts = new ArrayList<>();
        for (Path file : files) {
            try (InputStream in = fs.open(file)) {
                texts.add(new String(in.readAllBytes(), UTF_8));
            }
        }
        return texts;
    }

    AttemptFolder newReader() throws IOException {
        return new AttemptFolder(new Path(work, "reader-" + SEQUENCE.incrementAndGet()), hadoop.conf());
    }

    List<Path> pin(JobState ingest, AttemptFolder reader) throws IOException {
        List<JobState> runs = ledger.triesOf(JobOutline.of(ingest)).stream()
                .filter(run -> run.sequence() <= ingest.sequence())
                .map(run -> ledger.find(run.id()).orElse(ingest))
                .toList();
        return IngestedFiles.pin(runs, false, hadoop.conf(), reader);
    }

    /** One attempt, planned on creation. */
    final class Run {
        private JobState job;
        private final IngestSpec spec;
        private final AttemptFolder folder;
        private Launch launch;
        private Conclusion conclusion;

        private Run(JobState before) throws IOException {
            job = before.startAttempt(Instant.now());
            ledger.put(job);
            spec = IngestSpec.of(job);
            folder = new AttemptFolder(new Path(work, job.attemptKey().toString()), hadoop.conf());
            Plan plan = type.plan(spec, context());
            if (plan instanceof Plan.Run run) {
                Launch.Runner runner = Launch.Runner.NONE;
                if (run.work() instanceof Work.MapReduce copying) {
                    runner = Launch.Runner.LOCAL;
                    ENGINE.stage(copying, context());
                }
                launch = new Launch(folder.path().toUri().toString(), runner, "", run.notes());
            } else {
                conclusion = ((Plan.Done) plan).conclusion();
            }
        }

        private AttemptContext context() {
            return new AttemptContext(job, tenant, cluster, folder, launch == null ? Map.of() : launch.notes(), ledger);
        }

        Run start() throws IOException {
            if (launch != null && launch.runner() != Launch.Runner.NONE) {
                ENGINE.submit(launch, context());
            }
            return this;
        }

        boolean isIdle() {
            return launch.runner() == Launch.Runner.NONE;
        }

        RunStatus status() {
            return ENGINE.poll(Map.of(job.attemptKey(), launch), key -> false).get(job.attemptKey());
        }

        Map<String, Long> liveCounters() throws IOException {
            return type.liveCounters(spec, context());
        }

        Run finish() throws IOException {
            return conclude().publish();
        }

        /** The job is still running after this, and a cancel can still win. */
        Run conclude() throws IOException {
            if (launch != null && launch.runner() == Launch.Runner.NONE) {
                conclusion = type.conclude(spec, context(), Conclusion.succeeded(Outcome.NONE));
            } else if (launch != null) {
                RunStatus end = await().atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofMillis(10))
                        .until(this::status, status -> status.state() != RunStatus.State.RUNNING);
                conclusion = type.conclude(spec, context(), ENGINE.conclude(launch, end, context()));
            }
            return this;
        }

        Run publish() throws IOException {
            if (launch != null && conclusion.failure() == null) {
                type.publish(spec, context(), conclusion.outcome());
            }
            return end(conclusion.failure() == null ? JobStatus.SUCCEEDED : JobStatus.FAILED);
        }

        /** As after a cancel or a crash: nothing is concluded. */
        Run kill() throws IOException {
            return end(JobStatus.KILLED);
        }

        private Run end(JobStatus status) throws IOException {
            if (launch != null) {
                ENGINE.stop(launch, context());
            }
            // As the sweep does, since a killed task may still be writing.
            await().pollDelay(Duration.ZERO)
                    .pollInSameThread()
                    .ignoreExceptions()
                    .untilAsserted(() -> Scratch.deleteAll(folder, hadoop.conf()));
            job = job.with(job.attempt().ended(null, Instant.now())).finish(status, null, Instant.now());
            ledger.put(job);
            return this;
        }

        Run nextAttempt() throws IOException {
            return new Run(job).start().finish();
        }

        /** Planned, and not yet started. */
        Run rerun() throws IOException {
            return new Run(newJob(job.request(), job.id()));
        }

        JobState job() {
            return job;
        }

        long counter(String name) {
            return outcome().counters().get(name);
        }

        Run succeeded() {
            assertThat(conclusion.failure()).isNull();
            return this;
        }

        /** Returns the error's message. */
        String failed(ErrorCode code, Failure.Kind kind) {
            assertThat(conclusion.failure()).isNotNull();
            assertThat(conclusion.failure())
                    .as("%s", conclusion.failure())
                    .extracting(failure -> failure.error().code(), Failure::kind)
                    .containsExactly(code, kind);
            return conclusion.failure().error().message();
        }

        Outcome outcome() {
            return conclusion.outcome();
        }

        /** Such as {@code COPIED 2, SKIPPED 1}; zeros are left out. */
        String files() {
            return Stream.of("COPIED", "INHERITED", "SKIPPED", "DEFERRED", "IGNORED", "FAILED")
                    .map(fate -> fate + " " + outcome().counters().get("FILES_" + fate))
                    .filter(count -> !count.endsWith(" 0"))
                    .collect(Collectors.joining(", "));
        }

        Path manifestPath() {
            return Location.parse(outcome().details().get("manifestPath").asText())
                    .toPath();
        }

        JsonNode manifest() throws IOException {
            try (InputStream in = fs.open(manifestPath())) {
                return Json.MAPPER.readTree(in);
            }
        }
    }
}
