package dev.bobbin.jobtype.wordcount.counting;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.decide.MemoryLedger;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Submission;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.attempt.TaskFailure;
import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.read.PlainFiles;
import dev.bobbin.testing.TestJobs;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.Job;

/** One count, planned by {@link Counting} and run by Hadoop with nothing else of the service in between. */
final class CountRun {
    private static final AtomicInteger RUNS = new AtomicInteger();
    private static final Configuration LOCAL = new org.apache.hadoop.mapred.JobConf();

    private final Path folder;
    private final Map<String, String> requested = new HashMap<>();
    private final Map<String, String> settings = new HashMap<>();
    private final List<CountingInput> inputs = new ArrayList<>();
    private Configuration cluster = LOCAL;
    private EngineKind engine = EngineKind.LOCAL;
    private CountingOptions options = options(Tokenizer.WORDS, null);

    CountRun(Path parent) throws IOException {
        folder = Files.createDirectories(parent.resolve("run-" + RUNS.incrementAndGet()));
    }

    static CountingOptions options(Tokenizer tokenizer, String encoding) {
        return new CountingOptions(encoding, tokenizer, false, List.of(), 1, 20, 50, List.of(), List.of(), List.of());
    }

    CountRun file(String name, byte[] content) throws IOException {
        Path file = Files.write(folder.resolve(name), content);
        return input(name, new FileStatus(content.length, false, 1, 0, 0, new org.apache.hadoop.fs.Path(file.toUri())));
    }

    CountRun file(String name, String content) throws IOException {
        return file(name, content.getBytes(UTF_8));
    }

    CountRun input(String name, FileStatus file) {
        return input(new CountingInput(name, file));
    }

    CountRun input(CountingInput input) {
        inputs.add(input);
        return this;
    }

    Path path(String name) {
        return folder.resolve(name);
    }

    CountRun with(CountingOptions value) {
        options = value;
        return this;
    }

    CountRun conf(String key, Object value) {
        requested.put(key, value.toString());
        return this;
    }

    CountRun setting(String name, Object value) {
        settings.put("bobbin.wordcount." + name, value.toString());
        return this;
    }

    CountRun onYarn(Configuration conf) {
        cluster = conf;
        engine = EngineKind.YARN;
        return this;
    }

    Planned plan() throws IOException {
        Job job = Job.getInstance(cluster);
        Configuration conf = job.getConfiguration();
        conf.set("mapreduce.client.completion.pollinterval", "5");
        conf.set("mapreduce.client.progressmonitor.pollinterval", "5");
        if (engine == EngineKind.LOCAL) {
            conf.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
            conf.set(
                    "mapreduce.jobtracker.staging.root.dir",
                    folder.resolve("staging").toString());
        }
        requested.forEach(conf::set);
        org.apache.hadoop.fs.Path root =
                FileSystem.get(conf).makeQualified(new org.apache.hadoop.fs.Path(folder.toString()));
        JobRequest request = TestJobs.request(fields -> {
            fields.type = "wordcount";
            fields.engine = engine;
            fields.conf = requested;
        });
        JobState state = JobState.pending(Submission.of(new JobId("test"), 1, Instant.now(), null, request, Map.of()));
        AttemptFolder own = new AttemptFolder(new org.apache.hadoop.fs.Path(root, "attempt"), conf);
        AttemptContext attempt = new AttemptContext(
                state, null, null, own, Map.of(), new MemoryLedger().view().jobs());
        Counting counting = new Counting(new SmallRyeConfigBuilder()
                .withSources(new PropertiesConfigSource(settings, "test", 100))
                .withMapping(CountingSettings.class)
                .build()
                .getConfigMapping(CountingSettings.class));
        org.apache.hadoop.fs.Path output = new org.apache.hadoop.fs.Path(root, "out, [1] ${env.HOME} %20");
        return new Planned(job, counting.configure(job, attempt, inputs, options, output), counting, attempt, output);
    }

    Result run() throws Exception {
        Planned planned = plan();
        if (!planned.job().waitForCompletion(false)) {
            TaskFailure failure =
                    TaskFailure.mostTelling(planned.attempt().folder()).orElseThrow();
            throw failure.code() == null
                    ? new IOException(failure.stackTrace())
                    : new TaskException(failure.code(), failure.message());
        }
        Map<String, Long> counters = new HashMap<>();
        planned.job()
                .getCounters()
                .forEach(group -> group.forEach(counter -> counters.put(counter.getName(), counter.getValue())));
        return planned.result(counters);
    }

    record Planned(
            Job job, Work.MapReduce plan, Counting counting, AttemptContext attempt, org.apache.hadoop.fs.Path output) {
        Result result(Map<String, Long> counters) throws IOException {
            FileSystem fs = PlainFiles.fileSystemOf(output, job.getConfiguration());
            SortedMap<String, String> parts = new TreeMap<>();
            for (FileStatus part : fs.listStatus(output)) {
                try (InputStream in = fs.open(part.getPath())) {
                    parts.put(part.getPath().getName(), new String(in.readAllBytes(), UTF_8));
                }
            }
            return new Result(parts, counters, counting.summarize(attempt, counters));
        }
    }

    record Result(SortedMap<String, String> parts, Map<String, Long> counters, CountingSummary summary) {
        /** Fails if a word is on two lines. */
        Map<String, Long> counts() {
            return parts.values().stream()
                    .flatMap(String::lines)
                    .collect(Collectors.toMap(
                            line -> line.substring(0, line.indexOf('\t')),
                            line -> Long.parseLong(line.substring(line.indexOf('\t') + 1))));
        }
    }
}
