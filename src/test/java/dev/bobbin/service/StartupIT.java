package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.testing.Installation;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartupIT {
    @TempDir
    Path temp;

    @Test
    void doctorPassesOnASoundSetUpAndCreatesNoTopic() throws Exception {
        try (Installation bobbin = Installation.create()) {
            String output = run(bobbin.command("doctor"), 0);

            assertThat(output.lines().filter(line -> line.startsWith("ok"))).hasSize(6);
            assertThat(bobbin.kafka().admin().listTopics().names().get()).doesNotContain(bobbin.topic("ledger"));
        }
    }

    @Test
    void serveNeverFallsBackToAnythingEmbedded() {
        String output = run(
                Replica.command()
                        .env("HADOOP_CONF_DIR", "")
                        .env("KAFKA_BOOTSTRAP_SERVERS", "")
                        .args("serve"),
                1);

        assertThat(output).contains("HADOOP_CONF_DIR", "KAFKA_BOOTSTRAP_SERVERS");
    }

    @Test
    void serveNamesEachServerThatDoesNotAnswer() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
                Installation bobbin = Installation.create()
                        .set("bobbin.hadoop.properties.\"fs.defaultFS\"", "hdfs://127.0.0.1:" + silent.getLocalPort())
                        .set("bobbin.hadoop.properties.\"yarn.resourcemanager.address\"", Ports.freeAddress())) {
            String output = run(bobbin.command("serve").env("KAFKA_BOOTSTRAP_SERVERS", Ports.freeAddress()), 1);

            assertThat(output)
                    .contains(
                            "Check fs.defaultFS",
                            "Check yarn.resourcemanager.address",
                            "Check KAFKA_BOOTSTRAP_SERVERS");
        }
    }

    @Test
    void serveNamesAWrongQueueAndTopicsThatCouldLoseJobs() throws Exception {
        try (Installation bobbin = Installation.create().set("bobbin.yarn.queue", "nowhere")) {
            bobbin.kafka()
                    .admin()
                    .createTopics(List.of(new NewTopic(bobbin.topic("ledger"), 2, (short) 1)))
                    .all()
                    .get();

            String output = run(bobbin.command("serve"), 1);

            assertThat(output)
                    .contains("Set bobbin.yarn.queue to one of", "small", "must have 1", "Set cleanup.policy=compact");
        }
    }

    @Test
    void aWorkFolderOutsideTheDefaultFileSystemIsRefusedAtTheStart() {
        try (Installation bobbin = Installation.create()) {
            String folder = "file://" + bobbin.localFolder().resolveSibling("work");

            assertThat(run(bobbin.set("bobbin.hadoop.work-dir", folder).command("serve"), 1))
                    .contains("Wrong FS: file:", "set bobbin.hadoop.work-dir to a folder there");
        }
    }

    @Test
    void serveRefusesAParentQueueAFederationAndViewFs() {
        try (Installation bobbin = Installation.create().set("bobbin.yarn.queue", "root")) {
            assertThat(run(
                            bobbin.set("bobbin.paths.also-allowed", "viewfs://cluster/data")
                                    .command("serve"),
                            1))
                    .contains("'root' is a parent queue", "viewfs://cluster/ is a ViewFs mount table");
            assertThat(run(bobbin.setInHadoop("yarn.federation.enabled", true).command("doctor"), 1))
                    .contains("This is a YARN federation");
        }
    }

    @Test
    void aNewRequestTopicKeepsRequestsForAMonthAndAnOldOneThatDropsThemIsNamed() throws Exception {
        try (Installation bobbin = Installation.create()) {
            String brief = bobbin.topic("brief");
            Admin admin = bobbin.kafka().admin();
            admin.createTopics(List.of(new NewTopic(brief, 1, (short) 1).configs(Map.of("retention.ms", "60000"))))
                    .all()
                    .get();

            String log = bobbin.set("bobbin.topics.more-requests", brief)
                    .start()
                    .process()
                    .output();

            assertThat(log).contains(brief + " has {retention.ms=60000}");
            ConfigResource created = new ConfigResource(ConfigResource.Type.TOPIC, bobbin.topic("requests"));
            assertThat(admin.describeConfigs(List.of(created))
                            .all()
                            .get()
                            .get(created)
                            .get("retention.ms")
                            .value())
                    .isEqualTo("2592000000");
        }
    }

    @Test
    void serveNamesABrokenSiteFileAndAnUnsetVariable() throws IOException {
        Files.writeString(temp.resolve("core-site.xml"), "<configuration><property>");
        try (Installation bobbin = Installation.create()
                .set("bobbin.hadoop.conf-dir", temp)
                .set("bobbin.servers.partner.url", "ftp://127.0.0.1")
                .set("bobbin.servers.partner.password", "${NO_SUCH_PASSWORD}")) {
            assertThat(run(bobbin.command("serve"), 1))
                    .contains(
                            "Correct the *-site.xml files",
                            "bobbin.servers.partner.password has a ${NAME} that is not set");
        }
    }

    private String run(JavaProcess.Builder command, int exitCode) {
        try (JavaProcess process = command.start(temp.resolve("output.log"))) {
            assertThat(process.awaitExit(Replica.PATIENCE)).as(process::output).isEqualTo(exitCode);
            assertThat(process.output()).doesNotContain("\tat ");
            return process.output();
        }
    }
}
