package dev.bobbin.jobtype.jar;

import static dev.bobbin.jobtype.jar.Jars.assertEnded;
import static dev.bobbin.jobtype.jar.Jars.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.client.Shell;
import dev.bobbin.service.FullQueue;
import dev.bobbin.service.Yarn;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.S3Server;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Drivers in launcher containers, on a cluster that has neither S3A nor a history server. */
@Tag("long")
class JarOnYarnIT {
    /** {@code -Djar.jobs=40} is the full case, which takes several minutes. */
    private static final int JOBS_AT_ONCE = Integer.getInteger("jar.jobs", 4);

    private static final HadoopCluster CLUSTER = HadoopCluster.shared();
    private static final String ROOT = "/jar-" + UUID.randomUUID();
    private static final String APP = ROOT + "/apps/app.jar";
    private static final String INPUT = ROOT + "/input.txt";

    private static String bucket;
    private static Configuration conf;
    private static Installation bobbin;
    private static Replica rest;

    private final Yarn yarn = Yarn.shared();
    private final String runs = ROOT + "/runs-" + UUID.randomUUID();

    @BeforeAll
    static void start() throws IOException {
        bucket = S3Server.shared().newBucket();
        conf = CLUSTER.conf();
        S3Server.shared().properties().forEach(conf::set);
        write(APP, Jars.probe());
        write(INPUT, "a\nb\n".getBytes(UTF_8));
        bobbin = Installation.create()
                .set("bobbin.jars.allowed", ROOT + "/apps," + bucket)
                .set("bobbin.hadoop.work-dir", ROOT + "/work");
        S3Server.shared().properties().forEach(bobbin::setInHadoop);
        rest = bobbin.start();
    }

    @AfterAll
    static void stop() {
        bobbin.close();
    }

    @Test
    void librariesOnS3ReachTheDriverAndItsTasksAndAreCopiedOnlyWhenNeeded() throws Exception {
        write(bucket + "/a/util.jar", Jars.holding("first.txt", "1"));
        write(bucket + "/b/util.jar", Jars.holding("second.txt", "2"));
        write("file://" + bobbin.localFolder() + "/settings", "3".getBytes(UTF_8));
        write(ROOT + "/data.zip", Jars.holding("inner.txt", "4"));
        UnaryOperator<ObjectNode> attach =
                request -> request.put("libJars", bucket.replace("s3a:", "s3:") + "/*/util.jar")
                        .put("files", "file://" + bobbin.localFolder() + "/settings")
                        .put("archives", ROOT + "/data.zip");
        ObjectNode withJob =
                attach.apply(request(APP, "job", INPUT, "attachments")).put("queue", "small");
        withJob.putObject("conf").put("mapreduce.task.timeout", "123000");

        JsonNode result = rest.run(withJob);

        assertEnded(result, "SUCCEEDED");
        assertThat(Stream.of("Seen.1 2 3 4", "Seen.timeout 123000", "MAP_INPUT_RECORDS", "Probe.SECRETS")
                        .map(name -> result.get("counters").get(name).asInt()))
                .containsExactly(2, 2, 2, 0);
        assertThat(Jars.logs(rest, result)).contains("succeeded: true, lines: 2, maps: 1");
        assertThat(applications(result)).extracting(ApplicationReport::getQueue).containsExactly("default", "small");

        Map<Path, Long> cached = cache();
        write(bucket + "/b/util.jar", Jars.holding("second.txt", "9"));
        assertThat(Jars.logs(rest, rest.run(attach.apply(request(APP, "attachments")))))
                .contains("driver: 1 9 3 4");
        assertThat(cache()).containsAllEntriesOf(cached).hasSize(cached.size() + 1);

        CLUSTER.fileSystem().delete(new Path(ROOT, "work"), true);
        assertThat(Jars.logs(rest, rest.run(attach.apply(request(APP, "attachments")))))
                .contains("driver: 1 9 3 4");
    }

    @Test
    void anArchiveThatAnySenderCanWriteBringsDataButNoClasses() throws IOException {
        write(ROOT + "/classes.zip", Jars.holding("acme/Etl.class", ""));
        write(ROOT + "/words.zip", Jars.holding("words.txt", "a"));

        assertEnded(
                rest.run(request(APP, "job", INPUT, "count").put("archives", ROOT + "/classes.zip#com")),
                "FORBIDDEN",
                "acme/Etl.class");
        assertEnded(
                rest.run(request(APP, "job", INPUT, "count").put("archives", ROOT + "/words.zip#words")), "SUCCEEDED");
    }

    @Test
    void aLibraryThatIsReplacedWithItsSizeAndTimeKeptIsCopiedAgain() throws IOException {
        String library = ROOT + "/apps/replaced.jar";
        for (String version : List.of("1", "2")) {
            write(library, Jars.holding("first.txt", version));
            CLUSTER.fileSystem().setTimes(new Path(library), 1_000, -1);

            assertThat(Jars.logs(
                            rest, rest.run(request(APP, "tool", "-Dmy.key=v").put("libJars", library))))
                    .contains("tool: " + version + " v");
        }
    }

    @Test
    void aFailedStreamingJobShowsItsScriptsStandardErrorItsPageAndItsUsage() throws Exception {
        new Shell(Files.createDirectories(bobbin.localFolder()), Map.of()).require("python3 --version");
        write(ROOT + "/apps/streaming.jar", Jars.streaming());
        write(ROOT + "/mapper.py", Jars.STREAMING_MAPPER.getBytes(UTF_8));
        double before = rest.metric("hadoop_job_vcore_seconds_total", "tenant=\"default\"");

        JsonNode failed = rest.run(request(
                        ROOT + "/apps/streaming.jar",
                        "-Dmapreduce.job.maps=1",
                        "-Dmapreduce.map.maxattempts=1",
                        "-mapper",
                        "python3 mapper.py prize",
                        "-input",
                        INPUT,
                        "-output",
                        runs)
                .put("files", ROOT + "/mapper.py"));

        String child = failed.at("/applicationIds/1").asText();
        assertEnded(failed, "TASK_FAILED", child, "Its standard error says: KeyError: 'prize' (mapper.py, line 3)");
        String logs = Jars.logs(rest, failed);
        assertThat(logs).contains("Traceback (most recent call last):");
        assertThat(URI.create(logs.replaceFirst("(?s).*whose logs are at (\\S+).*", "$1"))
                        .toURL()
                        .openStream())
                .asString(UTF_8)
                .contains("stderr");
        assertThat(URI.create(failed.get("trackingUrl").asText()).toURL().openStream())
                .asString(UTF_8)
                .contains(child, "Task failed");

        assertUsageIsYarns(failed);
        long used = failed.at("/usage/vcoreSeconds").asLong();
        await().untilAsserted(() -> assertThat(rest.metric("hadoop_job_vcore_seconds_total", "tenant=\"default\""))
                .isEqualTo(before + used));
    }

    @Test
    void aFailedJobIsNotCalledASuccessThoughTheDriverExitsWithZero() {
        JsonNode result = rest.run(request(APP, "job", INPUT, "fail"));

        assertEnded(
                result, "TASK_FAILED", result.at("/applicationIds/1").asText(), "ArithmeticException: bad record: a");
        assertThat(result.get("exitCode").asInt()).isZero();
        assertThat(Jars.logs(rest, result)).contains("succeeded: false");
    }

    @Test
    void aSmallJobRunsInsideItsMasterUnlessTheRequestsConfSaysOtherwise() {
        ObjectNode small = request(APP, "job", INPUT, "master").put("small", true);
        JsonNode inMaster = rest.run(small);
        small.putObject("conf").put("mapreduce.job.ubertask.enable", "false");
        JsonNode inContainer = rest.run(small);

        assertThat(List.of(inMaster, inContainer)).allSatisfy(result -> {
            assertEnded(result, "SUCCEEDED");
            assertThat(Jars.logs(rest, result)).contains("succeeded: true, lines: 2, maps: 1");
        });
        assertThat(inMaster.get("counters").has("Probe.IN_BOBBINS_MASTER")).isTrue();
        assertThat(inContainer.get("counters").has("Probe.IN_BOBBINS_MASTER")).isFalse();
    }

    @Test
    void aDriversOutputIsFollowedWhileItRunsAndIsWholeAfterItsEnd() throws IOException {
        java.nio.file.Path gate = Files.createDirectories(bobbin.localFolder()).resolve("gate");
        String id = rest.submit(request(APP, "chatter", gate.toString(), "60000"));
        Follower follower = new Follower(rest, id);
        follower.awaitText("waiting\n");

        Files.createFile(gate);
        assertEnded(rest.awaitEnd(id), "SUCCEEDED");
        await().atMost(Replica.PATIENCE)
                .until(() ->
                        CLUSTER.fileSystem().globStatus(new Path(ROOT, "work/attempts/*/*/driver-output")).length == 0);

        assertThat(follower.toTheEnd()).isEqualTo(Follower.chatter(60_000));
        assertThat(rest.get("/api/jobs/" + id + "/logs/live?tail=10")
                        .json()
                        .get("text")
                        .asText())
                .isEqualTo("\u884c 59999\n");
    }

    @Test
    void cancellingKillsTheDriverAndItsJobsAndClaimsNoOtherUsers() throws Exception {
        try (FullQueue queue = new FullQueue()) {
            String id = startHanging();
            try (AutoCloseable imitation =
                    yarn.imitate(applications(rest.job(id)).get(0))) {
                rest.post("/api/jobs/" + id + "/cancel", "");

                JsonNode result = rest.awaitEnd(id);
                assertEnded(result, "CANCELLED");
                assertThat(applications(result))
                        .extracting(ApplicationReport::getYarnApplicationState)
                        .containsExactly(YarnApplicationState.KILLED, YarnApplicationState.KILLED);
                assertThat(result.at("/usage/vcoreSeconds").asLong()).isPositive();
            }
        }
    }

    @Test
    void aDriverIsNotRunAgainWhenItsMasterCrashes() throws Exception {
        try (FullQueue queue = new FullQueue()) {
            String id = startHanging();

            yarn.client()
                    .failApplicationAttempt(applications(rest.job(id)).get(0).getCurrentApplicationAttemptId());

            assertRanOnce(id);
            assertThat(applications(rest.job(id)).get(1).getYarnApplicationState())
                    .isEqualTo(YarnApplicationState.KILLED);
        }
    }

    @Test
    void aDriverIsNotRunAgainWhenTheResourceManagerForgetsIt() throws Exception {
        try (FullQueue queue = new FullQueue()) {
            String id = startHanging();

            CLUSTER.stopResourceManager();
            CLUSTER.startResourceManager();

            assertRanOnce(id);
        }
    }

    @Test
    void launchersNeverStarveTheirJobs() {
        List<String> ids = IntStream.range(0, JOBS_AT_ONCE)
                .mapToObj(i -> rest.submit(request(APP, i == 0 ? "detach" : "job", INPUT, "count")))
                .toList();

        for (String id : ids) {
            JsonNode result = rest.awaitEnd(id);
            assertEnded(result, "SUCCEEDED");
            assertThat(result.get("counters").get("Probe.LINES").asInt()).isEqualTo(2);
        }
    }

    @Test
    void aLauncherThatWouldLeaveNoRoomForItsJobIsRefused() {
        for (String memory : List.of("2G", "999999G")) {
            assertEnded(
                    rest.run(request(APP, "echo").put("driverMemory", memory)),
                    "SUBMISSION_FAILED",
                    "bobbin.yarn.launcher-queue");
        }
        assertThat(rest.post("/api/jobs", request(APP, "echo").put("engine", "local"))
                        .status())
                .isEqualTo(403);
    }

    /** The masters' containers last a few seconds longer than their jobs, so YARN goes on counting. */
    private void assertUsageIsYarns(JsonNode result) throws IOException, YarnException {
        List<Long> each = applications(result).stream()
                .map(report -> report.getApplicationResourceUsageReport().getMemorySeconds())
                .toList();
        assertThat(result.at("/usage/memoryMbSeconds").asLong())
                .isGreaterThan(each.get(0))
                .isLessThanOrEqualTo(each.get(0) + each.get(1));
    }

    private String startHanging() {
        String id = rest.submit(request(APP, "hang", INPUT, runs).put("queue", FullQueue.NAME));
        await().atMost(Replica.PATIENCE)
                .until(() -> rest.job(id).get("applicationIds").size() == 2);
        return id;
    }

    private void assertRanOnce(String id) throws IOException {
        assertEnded(rest.awaitEnd(id), "OUTCOME_UNKNOWN", "force");
        assertThat(CLUSTER.fileSystem().listStatus(new Path(runs))).hasSize(1);
        assertThat(rest.post("/api/jobs/" + id + "/rerun", "").status()).isEqualTo(409);
    }

    private List<ApplicationReport> applications(JsonNode result) throws IOException, YarnException {
        List<ApplicationReport> reports = new ArrayList<>();
        for (JsonNode id : result.get("applicationIds")) {
            reports.add(yarn.client().getApplicationReport(ApplicationId.fromString(id.asText())));
        }
        return reports;
    }

    private static Map<Path, Long> cache() throws IOException {
        return Stream.of(CLUSTER.fileSystem().globStatus(new Path(ROOT, "work/cache/*/*/*")))
                .collect(Collectors.toMap(FileStatus::getPath, FileStatus::getModificationTime));
    }

    private static void write(String path, byte[] content) throws IOException {
        try (OutputStream out = new Path(path).getFileSystem(conf).create(new Path(path))) {
            out.write(content);
        }
    }
}
