package dev.bobbin.bench;

import dev.bobbin.bench.WordCountRuns.Measured;
import dev.bobbin.tasks.wordcount.ReferenceCount;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "wordcount", description = "Word count beside Hadoop's example WordCount, on one cluster and input.")
final class WordCountBenchmark implements Callable<Integer> {
    private static final long FILE_BYTES = 128 << 20;

    @Mixin
    Stack stack;

    @Option(
            names = "--input",
            paramLabel = "DIR",
            description = "A folder of UTF-8 files, on this disk or as an hdfs:// address. Can be repeated.")
    List<String> folders = new ArrayList<>();

    @Option(names = "--mb", split = ",", description = "Sizes of prose to generate. Without --input: 1,1024.")
    List<Long> megabytes = new ArrayList<>();

    @Option(names = "--logs-mb", split = ",", description = "Sizes of server logs to generate. Without --input: 473.")
    List<Long> logMegabytes = new ArrayList<>();

    @Option(names = "--engines", split = ",", defaultValue = "yarn,local", description = "Default: ${DEFAULT-VALUE}.")
    List<String> engines;

    @Option(
            names = "--tokenizers",
            split = ",",
            defaultValue = "whitespace,words",
            description = "Default: ${DEFAULT-VALUE}.")
    List<String> tokenizers;

    @Option(names = "--runs", defaultValue = "3", description = "Bobbin's time is the median of so many. Default: 3.")
    int runs;

    @Option(names = "--no-peer", description = "Time Bobbin alone, and check only that its runs agree.")
    boolean alone;

    @Option(
            names = "--also",
            split = ",",
            description = "More peers, which are fetched on first use: ${COMPLETION-CANDIDATES}.")
    List<SqlPeer> sqlPeers = List.of();

    private final Report report =
            new Report("input", "engine", "tokenizer", "Hadoop's example", "time", "ratio", "largest task", "output");
    private boolean allEqual = true;

    @Override
    public Integer call() throws Exception {
        try (Stack closing = stack) {
            Map<String, Path> inputs = inputs();
            WordCountRuns bobbin = new WordCountRuns(stack);
            bobbin.warmUp(engines);
            for (Map.Entry<String, Path> input : inputs.entrySet()) {
                compare(input.getKey(), input.getValue(), bobbin);
            }
        }
        report.print();
        if (!allEqual) {
            System.err.println("Outputs differ. Is the input valid UTF-8? Hadoop's example garbles anything else.");
        }
        return allEqual ? 0 : 1;
    }

    private void compare(String name, Path input, WordCountRuns bobbin) throws Exception {
        Map<String, Long> expected = new HashMap<>();
        Duration example = alone ? null : runExample(input, bobbin, expected);
        for (String engine : engines) {
            for (String tokenizer : tokenizers) {
                addRow(name, engine, tokenizer, example, bobbin.measure(input, engine, tokenizer, runs), expected);
            }
        }
        if (sqlPeers.contains(SqlPeer.duckdb)) {
            addRow(
                    name,
                    "local, on the disk as duckdb",
                    "whitespace",
                    example,
                    bobbin.measureOnDisk(input, runs),
                    expected);
        }
        for (SqlPeer peer : sqlPeers) {
            SqlPeer.Measured theirs = peer.measure(stack, input, stack.scratch(), Map.of(), runs);
            addRow(
                    name,
                    peer.name(),
                    "whitespace",
                    example,
                    new Measured(theirs.time(), bobbin.digest(theirs.output()), 0),
                    expected);
        }
    }

    private void addRow(
            String input, String engine, String tokenizer, Duration example, Measured run, Map<String, Long> expected) {
        boolean equal = expected.computeIfAbsent(tokenizer, first -> run.digest()) == run.digest();
        allEqual &= equal;
        report.add(
                input,
                engine,
                tokenizer,
                alone ? "" : example,
                run.time(),
                alone ? "" : Report.ratio(example, run.time()),
                run.taskBytes() == 0 ? "" : (run.taskBytes() >> 20) + " MB",
                !equal ? "DIFFERS" : alone ? "" : "equal");
    }

    /** Its output also gives what {@code words} must find: the words in each of its tokens. */
    private Duration runExample(Path input, WordCountRuns bobbin, Map<String, Long> expected) throws Exception {
        Path output = new Path(stack.scratch(), "example-" + UUID.randomUUID());
        JavaProcess.Builder command =
                stack.hadoop("org.apache.hadoop.examples.WordCount").args(input.toString(), output.toString());
        java.nio.file.Path log = ServerFiles.newFolder("example").resolve("log");
        Duration time = Report.time(() -> {
            try (JavaProcess example = command.start(log)) {
                if (example.awaitExit(Duration.ofHours(6)) != 0) {
                    throw new IllegalStateException("Hadoop's example failed: see " + log);
                }
            }
        });
        bobbin.awaitIdleCluster();
        expected.put("whitespace", bobbin.digest(output));
        if (tokenizers.contains("words")) {
            expected.put("words", digestOfWordsIn(output, bobbin));
        }
        return time;
    }

    private static long digestOfWordsIn(Path output, WordCountRuns bobbin) throws IOException {
        Map<String, Long> words = new HashMap<>();
        bobbin.forEachLine(output, line -> {
            int tab = line.indexOf('\t');
            long count = Long.parseLong(line.substring(tab + 1));
            ReferenceCount.words(line.substring(0, tab))
                    .forEach((word, times) -> words.merge(word, times * count, Long::sum));
        });
        return words.entrySet().stream()
                .mapToLong(word -> WordCountRuns.digestOf(word.getKey() + "\t" + word.getValue()))
                .sum();
    }

    private Map<String, Path> inputs() throws IOException {
        FileSystem fs = stack.fileSystem();
        Map<String, Path> inputs = new LinkedHashMap<>();
        for (String folder : folders) {
            Path input = new Path(folder);
            if (input.toUri().getScheme() == null) {
                input = new Path(stack.scratch(), "input-" + inputs.size());
                fs.copyFromLocalFile(new Path(folder), input);
            }
            inputs.put(
                    "%s (%d MB)"
                            .formatted(
                                    new Path(folder).getName(),
                                    Math.round(fs.getContentSummary(input).getLength() / 1048576.0)),
                    input);
        }
        boolean chosen = !folders.isEmpty() || !megabytes.isEmpty() || !logMegabytes.isEmpty();
        for (long size : chosen ? megabytes : List.of(1L, 1024L)) {
            GeneratedText text = GeneratedText.mixed();
            inputs.put(
                    "prose (%d MB)".formatted(size),
                    generate(size, (out, bytes) -> text.write(out, text.linesIn(bytes))));
        }
        for (long size : chosen ? logMegabytes : List.of(473L)) {
            inputs.put("logs (%d MB)".formatted(size), generate(size, new GeneratedLogs()::write));
        }
        return inputs;
    }

    private Path generate(long megabytes, Generator generator) throws IOException {
        Path input = new Path(stack.scratch(), "generated-" + UUID.randomUUID());
        for (long left = megabytes << 20; left > 0; left -= FILE_BYTES) {
            generator.write(stack.fileSystem().create(new Path(input, left + ".txt")), Math.min(left, FILE_BYTES));
        }
        return input;
    }

    private interface Generator {
        void write(OutputStream out, long bytes) throws IOException;
    }
}
