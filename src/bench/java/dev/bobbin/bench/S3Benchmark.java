package dev.bobbin.bench;

import dev.bobbin.bench.WordCountRuns.Measured;
import dev.bobbin.testing.S3Server;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "wordcount-s3", description = "Word count with its inputs and results on a distant S3, beside Spark.")
final class S3Benchmark implements Callable<Integer> {
    private static final String ENDPOINT = "fs.s3a.endpoint";

    enum Input {
        tiny("1 MB of prose", 1, 1 << 20),
        small("500 files of 64 KB", 500, 64 << 10),
        prose("256 MB of prose in 4 files", 4, 64 << 20),
        logs("128 MB of logs in 64 files", 64, 2 << 20);

        private final String description;
        private final int files;
        private final int fileBytes;

        Input(String description, int files, int fileBytes) {
            this.description = description;
            this.files = files;
            this.fileBytes = fileBytes;
        }
    }

    @Mixin
    Stack stack;

    @Option(names = "--only", split = ",", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Input> inputs = List.of(Input.values());

    @Option(names = "--delay-ms", defaultValue = "30", description = "Added to each round trip. Default: 30.")
    int delayMillis;

    @Option(names = "--engines", split = ",", defaultValue = "yarn,local", description = "Default: ${DEFAULT-VALUE}.")
    List<String> engines;

    @Option(names = "--runs", defaultValue = "3", description = "Each time is the median of so many. Default: 3.")
    int runs;

    @Option(names = "--no-peer", description = "Time Bobbin alone, and check nothing.")
    boolean alone;

    private final Report report = new Report("input", "engine", "Bobbin", "Spark", "ratio", "output");
    private boolean allEqual = true;

    @Override
    public Integer call() throws Exception {
        S3Server s3 = S3Server.forBenchmark();
        Map<String, String> near = s3.properties();
        Path bucket = new Path(s3.newBucket() + "/");
        stack.override(near);
        try (Stack closing = stack;
                DelayedLink link = new DelayedLink(URI.create(near.get(ENDPOINT)), Duration.ofMillis(delayMillis))) {
            Map<String, String> far = new HashMap<>(near);
            far.put(ENDPOINT, link.url());
            WordCountRuns bobbin = new WordCountRuns(stack, new Path(bucket, "results"), installation -> {
                installation.set("bobbin.paths.also-allowed", bucket);
                far.forEach(installation::setInHadoop);
            });
            for (Input input : inputs) {
                compare(input, write(input, new Path(bucket, input.name())), bobbin, far);
            }
        }
        report.print();
        return allEqual ? 0 : 1;
    }

    /** Bobbin, like Spark, has one run to warm up. */
    private void compare(Input input, Path folder, WordCountRuns bobbin, Map<String, String> far) throws Exception {
        SqlPeer.Measured spark =
                alone ? null : SqlPeer.spark.measure(stack, folder, new Path(folder.getParent(), "peer"), far, runs);
        bobbin.measure(folder, "local", "whitespace", 1);
        for (String engine : engines) {
            Measured own = bobbin.measure(folder, engine, "whitespace", runs);
            if (spark == null) {
                report.add(input.description, engine, own.time(), "", "", "");
                continue;
            }
            boolean equal = own.digest() == bobbin.digest(spark.output());
            allEqual &= equal;
            report.add(
                    input.description,
                    engine,
                    own.time(),
                    spark.time(),
                    Report.ratio(spark.time(), own.time()),
                    equal ? "equal" : "DIFFERS");
        }
    }

    private Path write(Input input, Path folder) throws IOException {
        FileSystem fs = folder.getFileSystem(stack.conf());
        GeneratedText prose = GeneratedText.mixed();
        GeneratedLogs logs = new GeneratedLogs();
        for (int file = 0; file < input.files; file++) {
            OutputStream out = fs.create(new Path(folder, file + ".txt"));
            if (input == Input.tiny || input == Input.prose) {
                prose.write(out, prose.linesIn(input.fileBytes));
            } else {
                logs.write(out, input.fileBytes);
            }
        }
        return folder;
    }
}
