package dev.bobbin.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.bobbin.jobtype.jar.Jars;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.HadoopJars;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "jar",
        description =
                "The wordcount of Hadoop's examples jar on 1 MB through Bobbin, beside `yarn jar`, and the cache with libraries on S3.")
final class JarBenchmark implements Callable<Integer> {
    private static final String PEER = "`yarn jar`";
    private static final int LIBRARIES = 20;
    private static final int LIBRARY_BYTES = 5 << 20;

    @Mixin
    Stack stack = new Stack();

    @Option(names = "--rounds", description = "Timed runs of each (default: ${DEFAULT-VALUE}).")
    int rounds = 3;

    @Option(names = "--no-libraries", description = "Leave out the runs with libraries on S3.")
    boolean skipLibraries;

    private final Report report = new Report("Run", "Time", "Beside");
    private FileSystem fs;
    private Path scratch;
    private int runs;

    @Override
    public Integer call() throws Exception {
        try (Stack running = stack) {
            fs = running.fileSystem();
            scratch = running.scratch();
            java.nio.file.Path examples =
                    HadoopJars.of(HadoopJars.USUAL_RELEASE).resolve("hadoop-mapreduce-examples-3.3.6.jar");
            write(fs, new Path(scratch, "apps/examples.jar"), Files.readAllBytes(examples));
            write(fs, new Path(scratch, "input.txt"), Jobs.TEXT.repeat(50_000).getBytes(UTF_8));
            String bucket = S3Server.shared().newBucket();
            Installation bobbin = running.installation()
                    .set("bobbin.jars.allowed", scratch + "/apps," + bucket)
                    .set("bobbin.hadoop.work-dir", scratch + "/work");
            S3Server.shared().properties().forEach(bobbin::setInHadoop);
            bobbin.start();
            besideYarnJar(bobbin, examples);
            if (!skipLibraries) {
                withLibrariesOnS3(bobbin, bucket);
            }
        }
        report.print();
        return 0;
    }

    /** Each way runs twice in a round: on an idle cluster, and again at once, while the first run's containers may linger. */
    private void besideYarnJar(Installation bobbin, java.nio.file.Path examples) throws Exception {
        Map<String, Report.Work> ways = new LinkedHashMap<>();
        ways.put(PEER, () -> yarnJar(examples));
        ways.put("a `jar` request", () -> run(bobbin, List.of(), false));
        ways.put("with `small`", () -> run(bobbin, List.of(), true));
        ListMultimap<String, Duration> idle = ArrayListMultimap.create();
        ListMultimap<String, Duration> backToBack = ArrayListMultimap.create();
        // To warm the service up, and to copy the jars to its cache.
        timed(() -> run(bobbin, List.of(), true));
        for (int round = 0; round < rounds; round++) {
            for (Map.Entry<String, Report.Work> way : ways.entrySet()) {
                stack.awaitNoContainers();
                idle.put(way.getKey(), timed(way.getValue()));
                backToBack.put(way.getKey(), timed(way.getValue()));
            }
        }
        ways.keySet().forEach(way -> addRow(way, "on an idle cluster", idle));
        ways.keySet().forEach(way -> addRow(way, "back to back", backToBack));
    }

    private void addRow(String way, String when, ListMultimap<String, Duration> times) {
        Duration time = Report.median(times.get(way));
        report.add(
                way + ", " + when,
                time,
                way.equals(PEER) ? "" : Report.ratio(Report.median(times.get(PEER)), time) + " as fast");
    }

    private void yarnJar(java.nio.file.Path examples) throws IOException {
        JavaProcess.Builder yarnJar = stack.hadoop("org.apache.hadoop.util.RunJar")
                .args(examples.toString())
                .args(nextArguments());
        java.nio.file.Path log = ServerFiles.newFolder("yarn-jar").resolve("output.log");
        assertThat(yarnJar.start(log).awaitExit(Duration.ofMinutes(10)))
                .as("see %s", log)
                .isZero();
    }

    private void withLibrariesOnS3(Installation bobbin, String bucket) throws Exception {
        Configuration conf = new Configuration(stack.conf());
        S3Server.shared().properties().forEach(conf::set);
        Random random = new Random(1);
        for (int i = 0; i < LIBRARIES; i++) {
            byte[] noise = new byte[LIBRARY_BYTES];
            random.nextBytes(noise);
            Path library = new Path(bucket + "/lib/library-" + i + ".jar");
            write(library.getFileSystem(conf), library, Jars.zip(Map.of("noise-" + i, noise)));
        }
        for (String which : List.of("first", "second")) {
            stack.awaitNoContainers();
            long start = System.currentTimeMillis();
            Duration time = timed(() -> run(bobbin, List.of(bucket + "/lib/*.jar"), false));
            long copied = Stream.of(fs.globStatus(new Path(scratch, "work/cache/*/*/*")))
                    .filter(file -> file.getModificationTime() >= start)
                    .mapToLong(FileStatus::getLen)
                    .sum();
            report.add("With 100 MB of libraries on S3, " + which + " run", time, (copied >> 20) + " MB copied");
        }
    }

    /** Every run must give the right counts, and so the same output as every other. */
    private Duration timed(Report.Work work) throws Exception {
        Duration time = Report.time(work);
        try (InputStream counts = fs.open(new Path(scratch, "output-" + runs + "/part-r-00000"))) {
            assertThat(new String(counts.readAllBytes(), UTF_8))
                    .isEqualTo("be\t100000\nnot\t50000\nor\t50000\nto\t100000\n");
        }
        return time;
    }

    private void run(Installation bobbin, List<String> libJars, boolean small) {
        List<String> arguments = nextArguments();
        JsonNode result = bobbin.run(Map.of(
                "type",
                "jar",
                "requestId",
                "jar-" + runs,
                "jar",
                scratch + "/apps/examples.jar",
                "args",
                arguments,
                "libJars",
                libJars,
                "small",
                small));
        assertThat(result.get("status").asText()).as("%s", result).isEqualTo("SUCCEEDED");
    }

    private List<String> nextArguments() {
        return List.of("wordcount", scratch + "/input.txt", scratch + "/output-" + ++runs);
    }

    private static void write(FileSystem on, Path file, byte[] content) throws IOException {
        try (OutputStream out = on.create(file)) {
            out.write(content);
        }
    }
}
