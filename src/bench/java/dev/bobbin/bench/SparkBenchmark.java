package dev.bobbin.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "spark",
        description = "A small PySpark job through Bobbin, beside `spark-submit --deploy-mode cluster`.")
final class SparkBenchmark implements Callable<Integer> {
    private static final String PROGRAM = """
            import sys
            from pyspark import SparkContext

            words = SparkContext().textFile(sys.argv[1]).flatMap(str.split).map(lambda word: (word, 1))
            words.reduceByKey(lambda a, b: a + b, 1).map(lambda pair: "%s %d" % pair).saveAsTextFile(sys.argv[2])
            """;

    @Mixin
    Stack stack = new Stack();

    @Option(names = "--rounds", description = "Timed runs of each (default: ${DEFAULT-VALUE}).")
    int rounds = 3;

    @Option(names = "--spark-home", paramLabel = "DIR", required = true, description = "Such as `.ci/spark` prints.")
    java.nio.file.Path sparkHome;

    @Option(
            names = "--also-with-archive",
            description = "Also time spark-submit with its jars uploaded beforehand, as spark.yarn.archive.")
    boolean withArchive;

    private final Report report = new Report("Run", "Time", "Beside");
    private FileSystem fs;
    private Path scratch;
    private int runs;

    @Override
    public Integer call() throws Exception {
        try (Stack running = stack) {
            fs = running.fileSystem();
            scratch = running.scratch();
            write("apps/count.py", PROGRAM);
            write("input.txt", Jobs.TEXT.repeat(50_000));
            Installation bobbin = running.installation()
                    .set("bobbin.jars.allowed", scratch + "/apps")
                    .set("bobbin.hadoop.work-dir", scratch + "/work")
                    .set("bobbin.spark.home", sparkHome);
            bobbin.start();
            Duration first = timed(() -> run(bobbin));
            List<Duration> peer = new ArrayList<>();
            List<Duration> own = new ArrayList<>();
            List<Duration> prepared = new ArrayList<>();
            for (int round = 0; round < rounds; round++) {
                peer.add(timed(this::sparkSubmit));
                own.add(timed(() -> run(bobbin)));
                if (withArchive) {
                    Path archive = fs.globStatus(new Path(scratch, "work/cache/*/*/*.zip"))[0].getPath();
                    prepared.add(timed(() -> sparkSubmit("--conf", "spark.yarn.archive=" + archive)));
                }
            }
            report.add("`spark-submit`", Report.median(peer), "");
            if (withArchive) {
                add("`spark-submit` with `spark.yarn.archive`", Report.median(prepared), peer);
            }
            add("A `spark` request", Report.median(own), peer);
            add("The first request, which uploads Spark's jars", first, peer);
        }
        report.print();
        return 0;
    }

    private void add(String run, Duration time, List<Duration> peer) {
        report.add(run, time, Report.ratio(Report.median(peer), time) + " as fast");
    }

    /** Each starts on a quiet cluster, and must give the right counts. */
    private Duration timed(Report.Work work) throws Exception {
        stack.awaitNoContainers();
        runs++;
        Duration time = Report.time(work);
        try (InputStream counts = fs.open(new Path(output(), "part-00000"))) {
            assertThat(new String(counts.readAllBytes(), UTF_8).lines())
                    .containsExactlyInAnyOrder("be 100000", "not 50000", "or 50000", "to 100000");
        }
        return time;
    }

    private void sparkSubmit(String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(sparkHome + "/bin/spark-submit", "--master", "yarn"));
        command.addAll(List.of("--deploy-mode", "cluster"));
        command.addAll(List.of(options));
        command.addAll(List.of(scratch + "/apps/count.py", scratch + "/input.txt", output()));
        java.nio.file.Path log = ServerFiles.newFolder("spark-submit").resolve("output.log");
        ProcessBuilder process =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        process.environment().put("HADOOP_CONF_DIR", stack.confDir().toString());
        process.environment().put("SPARK_HOME", sparkHome.toString());
        assertThat(process.start().waitFor()).as("see %s", log).isZero();
    }

    private void run(Installation bobbin) {
        JsonNode result = bobbin.run(Map.of(
                "type",
                "spark",
                "requestId",
                "spark-" + runs,
                "file",
                scratch + "/apps/count.py",
                "args",
                List.of(scratch + "/input.txt", output())));
        assertThat(result.get("status").asText()).as("%s", result).isEqualTo("SUCCEEDED");
    }

    private String output() {
        return scratch + "/output-" + runs;
    }

    private void write(String name, String text) throws IOException {
        try (OutputStream out = fs.create(new Path(scratch, name))) {
            out.write(text.getBytes(UTF_8));
        }
    }
}
