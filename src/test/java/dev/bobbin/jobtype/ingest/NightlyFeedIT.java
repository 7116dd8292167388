package dev.bobbin.jobtype.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.ftp.OpenSsh;
import dev.bobbin.testing.ftp.ScriptedFtp;
import dev.bobbin.testing.ftp.TestServer;
import dev.bobbin.testing.ftp.Vsftpd;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged service pulls from real servers into HDFS on YARN and counts, with a partly failed night in the middle. */
@EnabledIf(value = "dev.bobbin.testing.ftp.OpenSsh#isExpected", disabledReason = "Run .ci/ftp-servers")
@Tag("long")
class NightlyFeedIT {
    private static final String BASE = "/feed/" + UUID.randomUUID();

    private static Map<String, TestServer> servers;
    private static Installation bobbin;
    private static FileSystem hdfs;

    @BeforeAll
    static void start(@TempDir Path root) throws Exception {
        servers = Map.of(
                "vsftpd",
                new Vsftpd(
                        Files.createDirectory(root.resolve("ftp")), true, Map.of("TZ", "WEST8"), "use_localtime=YES"),
                "openssh",
                new OpenSsh(Files.createDirectory(root.resolve("sftp"))));
        hdfs = HadoopCluster.shared().fileSystem();
        bobbin = Installation.create();
        servers.forEach((name, server) ->
                server.settings().forEach((key, value) -> bobbin.set("bobbin.servers." + name + "." + key, value)));
        bobbin.start();
    }

    @AfterAll
    static void stop() throws IOException {
        bobbin.close();
        for (TestServer server : servers.values()) {
            server.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"vsftpd, delete", "openssh, move"})
    void everyFileIsKeptAndCountedOnce(String name, String afterCopy) throws Exception {
        Feed feed = new Feed(name, afterCopy);
        feed.deliver("export.csv", "sun");
        assertThat(feed.night("sun")).containsExactly("sun");

        feed.deliver("export.csv", "mon");
        feed.deliver("b.log", "bee");
        // The tests may run as root, who can read any source. A folder in the copy's place stops anybody.
        org.apache.hadoop.fs.Path obstacle = new org.apache.hadoop.fs.Path(feed.output, "b.log");
        hdfs.mkdirs(obstacle);
        assertThat(feed.night("mon")).isEmpty();
        assertThat(bobbin.awaitResult(name + "-pull-mon")
                        .at("/counters/FILES_COPIED")
                        .asInt())
                .isEqualTo(1);
        assertThat(bobbin.awaitResult(name + "-count-mon").at("/error/code").asText())
                .isEqualTo("DEPENDENCY_FAILED");
        hdfs.delete(obstacle, true);

        feed.deliver("export.csv", "tue");
        feed.deliver("late.csv.filepart", "half");
        Files.writeString(feed.outbox.resolve("stalled.csv"), "half");
        assertThat(feed.night("tue")).containsExactly("bee", "mon", "tue");

        feed.deliver("stalled.csv", "whole");
        JsonNode rerun = bobbin.run(Map.of("type", "rerun", "jobId", name + "-pull-mon", "requestId", name + "-again"));
        assertThat(rerun.get("status").asText()).isEqualTo("SUCCEEDED");
        assertThat(feed.count(name + "-again", name + "-count-again")).containsExactly("whole");
        assertThat(feed.count(name + "-pull-sun", name + "-recount-sun")).containsExactly("sun");
        assertThat(feed.copies()).containsExactlyInAnyOrder("sun", "mon", "tue", "bee", "whole");
        assertThat(feed.outbox.toFile().list()).containsExactly("late.csv.filepart");
        JsonNode wrong = bobbin.run(feed.counting(name + "-count-sun", name + "-wrong"));
        assertThat(wrong.get("status").asText()).isEqualTo("REJECTED");
    }

    private static final class Feed {
        final Path outbox;
        final String output;
        private final String name;
        private final Map<String, Object> pull;

        Feed(String name, String afterCopy) throws IOException {
            TestServer server = servers.get(name);
            this.name = name;
            this.outbox = Files.createDirectory(server.root().resolve("out"));
            this.output = BASE + "/raw-" + name;
            this.pull = new HashMap<>(Map.of(
                    "type",
                    "ftp-ingest",
                    "server",
                    name,
                    "sourcePath",
                    server.remote(outbox),
                    "outputPath",
                    output,
                    "afterCopy",
                    afterCopy));
            if (afterCopy.equals("move")) {
                pull.put("moveTo", server.remote(server.root().resolve("done")));
            }
        }

        /** Always with the same time. */
        void deliver(String file, String text) throws IOException {
            Files.setLastModifiedTime(
                    Files.writeString(outbox.resolve(file), text), FileTime.from(ScriptedFtp.LONG_AGO));
        }

        List<String> night(String day) {
            pull.put("requestId", name + "-pull-" + day);
            bobbin.send(pull);
            return count(name + "-pull-" + day, name + "-count-" + day);
        }

        Map<String, Object> counting(String ingest, String id) {
            return Map.of("type", "wordcount", "requestId", id, "inputFrom", ingest, "outputPath", BASE + "/counts");
        }

        /** Each word as often as it was counted. */
        List<String> count(String ingest, String id) {
            return bobbin.run(counting(ingest, id))
                    .path("topWords")
                    .valueStream()
                    .flatMap(word -> Stream.generate(word.get("word")::asText)
                            .limit(word.get("count").asInt()))
                    .sorted()
                    .toList();
        }

        List<String> copies() throws IOException {
            List<String> texts = new ArrayList<>();
            for (FileStatus copy : hdfs.listStatus(
                    new org.apache.hadoop.fs.Path(output),
                    path -> !path.getName().equals("_bobbin"))) {
                try (InputStream in = hdfs.open(copy.getPath())) {
                    texts.add(new String(in.readAllBytes(), UTF_8));
                }
            }
            return texts;
        }
    }
}
