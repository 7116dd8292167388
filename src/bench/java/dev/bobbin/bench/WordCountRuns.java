package dev.bobbin.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.bobbin.testing.Installation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;

/** Times word counts on a running service, from sending the request to receiving the result. */
final class WordCountRuns {

    /** The median time; of the last run, a digest of its output and its largest task's resident memory, if known. */
    record Measured(Duration time, long digest, long taskBytes) {}

    private final Stack stack;
    private final Installation bobbin;
    private final Path outputs;
    private int requests;

    WordCountRuns(Stack stack) throws IOException {
        this(stack, new Path(stack.scratch(), "results"), installation -> {});
    }

    WordCountRuns(Stack stack, Path outputs, Consumer<Installation> settings) throws IOException {
        this.stack = stack;
        this.outputs = outputs;
        this.bobbin = stack.installation("-Xmx1g").set("bobbin.local.max-input", "1024G");
        settings.accept(bobbin);
        bobbin.start().awaitLeading();
        bobbin.results();
    }

    /** A service is long-lived, so its first jobs, which load classes and upload the task jar, are not what counts. */
    void warmUp(List<String> engines) throws Exception {
        Path input = new Path(stack.scratch(), "warm-up");
        GeneratedText.mixed().write(stack.fileSystem().create(input), 20_000);
        measure(input, "local", "words", 20);
        measure(input, "local", "whitespace", 20);
        if (engines.contains("yarn")) {
            measure(input, "yarn", "words", 2);
        }
    }

    /** Through Kafka. */
    Measured measure(Path input, String engine, String tokenizer, int runs) throws Exception {
        return measure(input, engine, Map.of("tokenizer", tokenizer), Interface.kafka, runs);
    }

    Measured measure(Path input, String engine, Map<String, Object> fields, Interface way, int runs) throws Exception {
        return measure(input, outputs, engine, fields, way, runs);
    }

    /** Cuts at whitespace on the local engine, with a copy of the input and the result on this machine's disk. */
    Measured measureOnDisk(Path input, int runs) throws Exception {
        Path disk = new Path("file://" + bobbin.localFolder());
        Path copy = new Path(disk, "input");
        stack.fileSystem().copyToLocalFile(false, input, copy, true);
        try {
            return measure(
                    copy, new Path(disk, "results"), "local", Map.of("tokenizer", "whitespace"), Interface.kafka, runs);
        } finally {
            copy.getFileSystem(stack.conf()).delete(copy, true);
        }
    }

    private Measured measure(
            Path input, Path results, String engine, Map<String, Object> fields, Interface way, int runs)
            throws Exception {
        List<Duration> times = new ArrayList<>();
        AtomicReference<JsonNode> result = new AtomicReference<>();
        Map<String, Object> request = new HashMap<>(fields);
        request.put("type", "wordcount");
        request.put("engine", engine);
        request.put("inputPaths", List.of(input.toString()));
        for (int run = 0; run < runs; run++) {
            String id = "count-" + ++requests;
            request.put("requestId", id);
            request.put("outputPath", new Path(results, id).toString());
            times.add(Report.time(() -> result.set(way.run(bobbin, request))));
            if (!result.get().path("status").asText().equals("SUCCEEDED")) {
                throw new IllegalStateException("A count did not succeed: " + result.get());
            }
            awaitIdleCluster();
        }
        long digest = digest(new Path(result.get().get("outputPath").asText()));
        results.getFileSystem(stack.conf()).delete(results, true);
        JsonNode counters = result.get().path("counters");
        return new Measured(
                Report.median(times),
                digest,
                Math.max(
                        counters.path("MAP_PHYSICAL_MEMORY_BYTES_MAX").asLong(),
                        counters.path("REDUCE_PHYSICAL_MEMORY_BYTES_MAX").asLong()));
    }

    /** A master can linger for five seconds after its job, and would take memory and processor time from the next. */
    void awaitIdleCluster() throws IOException {
        try (YarnClient yarn = YarnClient.createYarnClient()) {
            yarn.init(stack.conf());
            yarn.start();
            await().atMost(Duration.ofMinutes(1))
                    .pollDelay(Duration.ZERO)
                    .until(() -> yarn.getApplications(EnumSet.of(YarnApplicationState.RUNNING)).stream()
                            .allMatch(application ->
                                    application.getFinalApplicationStatus() == FinalApplicationStatus.UNDEFINED));
        }
    }

    /** Equal for two outputs with the same lines, however they are spread over parts. */
    long digest(Path output) throws IOException {
        AtomicLong digest = new AtomicLong();
        forEachLine(output, line -> digest.addAndGet(digestOf(line)));
        return digest.get();
    }

    static long digestOf(String line) {
        return Hashing.farmHashFingerprint64().hashString(line, UTF_8).asLong();
    }

    void forEachLine(Path output, Consumer<String> action) throws IOException {
        FileSystem fs = output.getFileSystem(stack.conf());
        for (FileStatus part : fs.listStatus(output, path -> path.getName().startsWith("part-"))) {
            try (BufferedReader lines = new BufferedReader(new InputStreamReader(fs.open(part.getPath()), UTF_8))) {
                lines.lines().forEach(action);
            }
        }
    }
}
