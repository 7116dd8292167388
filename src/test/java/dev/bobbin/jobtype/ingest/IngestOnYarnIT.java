package dev.bobbin.jobtype.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.tasks.ingest.IngestMapper;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.TestHadoop;
import dev.bobbin.testing.TopicLog;
import dev.bobbin.testing.ftp.ApacheFtp;
import dev.bobbin.testing.ftp.MinaSftp;
import dev.bobbin.testing.ftp.ScriptedFtp;
import dev.bobbin.testing.ftp.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.mapred.YARNRunner;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged service, through Kafka, on nodes that have none of ingest's libraries. */
class IngestOnYarnIT {
    private static final String BASE = "/ingest/" + UUID.randomUUID();

    private static TestServer tls;
    private static TestServer sftp;
    private static ScriptedFtp scripted;
    private static Installation bobbin;
    private static FileSystem hdfs;
    private static String bucket;

    @BeforeAll
    static void start(@TempDir java.nio.file.Path root) throws Exception {
        Files.createDirectories(root.resolve("out/数据"));
        Files.setLastModifiedTime(
                Files.writeString(root.resolve("out/数据/03:52.log"), "to be or not"),
                FileTime.from(ScriptedFtp.LONG_AGO));
        Files.setLastModifiedTime(
                Files.writeString(root.resolve("out/.b"), "to be"), FileTime.from(ScriptedFtp.LONG_AGO));
        tls = new ApacheFtp(root, "ftpes");
        sftp = new MinaSftp(root);
        scripted = new ScriptedFtp();
        hdfs = HadoopCluster.shared().fileSystem();
        bucket = S3Server.shared().newBucket();
        bobbin = Installation.create()
                .set("bobbin.ingest.bytes-per-task", "1M")
                .set("bobbin.servers.scripted.max-connections", 4)
                .set("bobbin.paths.also-allowed", "file://" + root + "," + bucket);
        Map.of("tls", tls.settings(), "sftp", sftp.settings(), "scripted", scripted.settings())
                .forEach((name, settings) ->
                        settings.forEach((key, value) -> bobbin.set("bobbin.servers." + name + "." + key, value)));
        S3Server.shared().properties().forEach(bobbin::setInHadoop);
        bobbin.start();
    }

    @AfterAll
    static void stop() throws IOException {
        bobbin.close();
        tls.close();
        sftp.close();
        scripted.close();
    }

    private static Map<String, Object> pull(String id, String server, String source, Object... more) {
        Map<String, Object> request = new HashMap<>(Map.of(
                "type",
                "ftp-ingest",
                "requestId",
                id,
                "server",
                server,
                "sourcePath",
                source,
                "outputPath",
                BASE + "/" + id));
        for (int i = 0; i < more.length; i += 2) {
            request.put((String) more[i], more[i + 1]);
        }
        return request;
    }

    private static JsonNode assertCopied(JsonNode result, long files) {
        assertThat(result.get("status").asText()).as("%s", result).isEqualTo("SUCCEEDED");
        assertThat(result.at("/counters/FILES_COPIED").asLong(-1)).isEqualTo(files);
        return result;
    }

    @Test
    void pullThenCountIsTwoMessagesAndAnIdlePullSucceeds() throws IOException {
        bobbin.send(pull("pull", "tls", "/out"));
        JsonNode count = bobbin.run(Map.of(
                "type",
                "wordcount",
                "requestId",
                "count",
                "inputFrom",
                "pull",
                "engine",
                "local",
                "outputPath",
                BASE + "/count"));

        assertThat(assertCopied(bobbin.awaitResult("pull"), 2).get("applicationIds"))
                .hasSize(1);
        assertThat(count.path("totalWords").asInt()).as("%s", count).isEqualTo(6);
        JsonNode idle = assertCopied(bobbin.run(pull("idle", "tls", "/out", "outputPath", BASE + "/pull")), 0);
        assertThat(idle.path("applicationIds")).isEmpty();
        assertThat(hdfs.exists(Location.parse(idle.get("manifestPath").asText()).toPath()))
                .isTrue();
    }

    @Test
    void copiesOverSftpIntoS3() throws IOException {
        assertCopied(bobbin.run(pull("s3", "sftp", "/out", "outputPath", bucket + "/raw")), 2);

        Path copy = new Path(bucket + "/raw/数据/03%3A52.log");
        try (InputStream in = copy.getFileSystem(
                        TestHadoop.with(S3Server.shared().properties()).conf())
                .open(copy)) {
            assertThat(in).hasContent("to be or not");
        }
    }

    @Test
    void theServicesDiskIsRefusedAsTheClustersOutput() {
        JsonNode result = bobbin.run(pull("disk", "tls", "/out", "outputPath", "file://" + tls.root() + "/copy"));

        assertThat(result.at("/error/message").asText()).contains("Set engine to 'local'");
    }

    @Test
    void tasksAndJobsShareTheServersCapSurviveAKilledTaskAndLeakNoPassword() throws Exception {
        IntStream.range(0, 10).forEach(i -> scripted.put("/many/f" + i, "text"));
        scripted.put("/many/slow", "the largest file goes to task 0");
        scripted.put("/other/a", "text");
        Queue<String> sent = new ConcurrentLinkedQueue<>();
        CountDownLatch resume = new CountDownLatch(1);
        scripted.on("RETR", (session, path) -> {
            if (path.endsWith("slow") && resume.getCount() > 0) {
                try (Socket data = session.openData()) {
                    // Ends when the task is killed.
                    data.getInputStream().read();
                }
            } else {
                if (scripted.files.containsKey(path)) {
                    sent.add(path);
                }
                session.usual();
            }
        });
        bobbin.send(pull("many", "scripted", "/many", "afterCopy", "delete"));
        bobbin.send(pull("other", "scripted", "/other", "engine", "local", "maxConnections", 1));
        JsonNode running = await().atMost(Replica.PATIENCE)
                .until(
                        () -> bobbin.replica().job("many"),
                        job -> job.at("/counters/FILES_COPIED").asInt() == 10 && scripted.files.size() == 2);
        assertThat(bobbin.replica().job("other").get("waitingFor").toString()).contains("connections to scripted");
        JobID job = TypeConverter.fromYarn(
                ApplicationId.fromString(running.at("/applicationIds/0").asText()));
        assertThat(filesHolding(TestServer.PASSWORD)).isEmpty();
        assertThat(filesHolding(IngestMapper.class.getName())).anyMatch(file -> file.endsWith(job + "/job.xml"));

        resume.countDown();
        YARNRunner yarn = new YARNRunner(HadoopCluster.shared().conf());
        yarn.killTask(new TaskAttemptID(new TaskID(job, TaskType.MAP, 0), 0), false);
        yarn.close();

        JsonNode many = assertCopied(bobbin.awaitResult("many"), 11);
        assertCopied(bobbin.awaitResult("other"), 1);
        assertThat(many.get("attempt").asInt()).isEqualTo(1);
        assertThat(many.at("/counters/TOTAL_LAUNCHED_MAPS").asInt()).isEqualTo(3);
        assertThat(sent).doesNotHaveDuplicates();
        assertThat(scripted.mostSessions).hasValueBetween(2, 4);
        assertThat(bobbin.replica().process().output()).doesNotContain(TestServer.PASSWORD);
        for (String topic : List.of("results", "events", "ledger")) {
            bobbin.log(topic).awaitFirst(message -> holds(message, "/other") && holds(message, "SUCCEEDED"));
            assertThat(bobbin.log(topic).all()).noneMatch(message -> holds(message, TestServer.PASSWORD));
        }
    }

    private static boolean holds(TopicLog.Message message, String text) {
        return message.record().value() != null && new String(message.record().value(), UTF_8).contains(text);
    }

    /** Job configurations, and the files of ingest's attempts. */
    private static List<String> filesHolding(String text) throws IOException {
        List<String> found = new ArrayList<>();
        for (RemoteIterator<? extends FileStatus> files = hdfs.listFiles(new Path("/"), true); files.hasNext(); ) {
            String path = files.next().getPath().toUri().getPath();
            if (path.endsWith(".xml") || path.endsWith("/ingest/order")) {
                try (InputStream in = hdfs.open(new Path(null, null, path))) {
                    if (new String(in.readAllBytes(), UTF_8).contains(text)) {
                        found.add(path);
                    }
                }
            }
        }
        return found;
    }
}
