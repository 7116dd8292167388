package dev.bobbin.jobtype.spark;

import static dev.bobbin.jobtype.jar.Jars.assertEnded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.jobtype.jar.Jars;
import dev.bobbin.service.Yarn;
import dev.bobbin.service.YarnProxy;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real Spark in cluster mode. A test that stops the service or a daemon starts it again. */
@Tag("long")
class SparkOnYarnIT extends SparkContract {
    private static final String ROOT = "/spark-" + UUID.randomUUID();

    private static HadoopCluster cluster;
    private static YarnProxy trap;
    private static Installation bobbin;

    @BeforeAll
    static void start() throws IOException {
        Map<String, String> spark = Sparks.settings();
        cluster = HadoopCluster.shared();
        trap = new YarnProxy(cluster.conf());
        bobbin = Installation.create()
                .set("bobbin.jars.allowed", "file://" + Sparks.apps())
                .set("bobbin.session-timeout", "6s")
                .setInHadoop(YarnConfiguration.RM_ADDRESS, trap.address());
        spark.forEach(bobbin::set);
        bobbin.start();
    }

    @AfterAll
    static void stop() throws IOException {
        if (bobbin != null) {
            bobbin.close();
            trap.close();
            cluster.fileSystem().delete(new org.apache.hadoop.fs.Path(ROOT), true);
        }
    }

    @AfterEach
    void sparksJarsAreUploadedOnceAndNoJvmRunsBesideTheService() throws IOException {
        assertThat(Stream.of(fileSystem().globStatus(new org.apache.hadoop.fs.Path(".bobbin/cache/*/*/*.zip"))))
                .filteredOn(file -> file.getLen() > 100 << 20)
                .hasSize(1);
        assertThat(ProcessHandle.of(rest().process().pid()).orElseThrow().descendants())
                .isEmpty();
    }

    @Override
    Replica rest() {
        return bobbin.replica();
    }

    @Override
    org.apache.hadoop.fs.Path folder() {
        return new org.apache.hadoop.fs.Path(ROOT, UUID.randomUUID().toString());
    }

    @Override
    FileSystem fileSystem() {
        return cluster.fileSystem();
    }

    @Test
    void eachWayToFailOnYarnNamesItsCause() throws Exception {
        List<JsonNode> results = runAll(
                Sparks.java("exit").put("queue", "small"),
                Sparks.java("count").put("executorMemory", "64G"),
                Sparks.java("count").put("queue", "nowhere"),
                Sparks.waitingIn(temp).put("timeout", "2s"),
                Sparks.python("count").put("files", cluster.conf().get("fs.defaultFS") + dataFile() + "#pyspark.py"));

        assertEnded(results.get(0), "TASK_FAILED", "Tally.main(Tally.java:13) called System.exit", "return from main");
        assertThat(applicationsOf(results.get(0))).singleElement().returns("small", ApplicationReport::getQueue);
        assertThat(results.get(0).at("/usage/memoryMbSeconds").asLong()).isPositive();
        assertEnded(results.get(1), "SUBMISSION_FAILED", "Lower executorMemory");
        assertEnded(results.get(2), "SUBMISSION_FAILED", "nowhere");
        assertEnded(results.get(3), "TIMEOUT");
        assertThat(applicationsOf(results.get(3)))
                .allMatch(application -> application.getYarnApplicationState() == YarnApplicationState.KILLED);
        assertEnded(results.get(4), "FORBIDDEN", "as code");
    }

    @Test
    void crashesBeforeDuringAndAfterTheSubmissionEachLeaveOneApplicationAndOneRun() throws Exception {
        Path after = send("after");
        Sparks.awaitRunIn(after);
        CompletableFuture<Socket> delivered = trap.arm(true);
        Path during = send("during");
        delivered.get();
        await().atMost(Replica.PATIENCE)
                .until(() -> applicationsOf(rest().job("during")).size() == 1);
        rest().process().kill();

        CompletableFuture<Socket> withheld = trap.arm(false);
        Path before = send("before");
        bobbin.launch();
        withheld.get();
        rest().process().kill();
        for (Path folder : List.of(before, during, after)) {
            Sparks.letGoOn(folder);
        }
        bobbin.start();

        for (Path folder : List.of(before, during, after)) {
            String id = folder.getFileName().toString();
            JsonNode result = bobbin.awaitResult(id);
            assertEnded(result, "SUCCEEDED");
            assertThat(applicationsOf(result)).hasSize(1);
            assertThat(Sparks.runsIn(folder)).hasSize(1);
            assertThat(bobbin.results().withKey(id)).hasSize(1);
        }
    }

    @Test
    void whenTheResourceManagerForgetsThemAFinishedDriverHasSucceededAndNoneRunsAgain() throws Exception {
        Path finished = send("finished");
        Path lost = send("lost");
        Sparks.awaitRunIn(finished);
        Sparks.awaitRunIn(lost);
        JsonNode running = rest().job("finished");
        rest().stop();
        Sparks.letGoOn(finished);
        await().atMost(Replica.PATIENCE)
                .until(() -> applicationsOf(running).get(0).getYarnApplicationState() == YarnApplicationState.FINISHED);

        cluster.stopResourceManager();
        cluster.startResourceManager();
        bobbin.start();

        JsonNode result = rest().awaitEnd("finished");
        assertEnded(result, "SUCCEEDED");
        assertThat(Jars.logs(rest(), result)).contains("went on");
        assertEnded(rest().awaitEnd("lost"), "OUTCOME_UNKNOWN", "force");
        assertThat(Yarn.shared().applicationsOf(bobbin)).isEmpty();
        assertThat(List.of(Sparks.runsIn(finished).size(), Sparks.runsIn(lost).size()))
                .containsOnly(1);
        Sparks.awaitNoProcessOf(lost);
    }

    private Path send(String id) throws IOException {
        Path folder = Files.createDirectory(temp.resolve(id));
        bobbin.send(Sparks.waitingIn(folder).put("requestId", id));
        return folder;
    }

    private org.apache.hadoop.fs.Path dataFile() throws IOException {
        org.apache.hadoop.fs.Path file = folder();
        fileSystem().create(file).close();
        return file;
    }

    private static List<ApplicationReport> applicationsOf(JsonNode job) throws IOException, YarnException {
        return Yarn.shared().applicationsOf(bobbin).stream()
                .filter(application -> application
                        .getName()
                        .equals("bobbin spark " + job.get("jobId").asText()))
                .toList();
    }
}
