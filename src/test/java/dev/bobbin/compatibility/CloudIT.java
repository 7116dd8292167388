package dev.bobbin.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.cluster.ExtraJars;
import dev.bobbin.compatibility.extra.VaultFileSystem;
import dev.bobbin.compatibility.extra.VaultLock;
import dev.bobbin.compatibility.extra.VaultLogin;
import dev.bobbin.jobtype.jar.Jars;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.KafkaBroker;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.ServerFiles;
import dev.bobbin.testing.TestHadoop;
import dev.bobbin.testing.ftp.ApacheFtp;
import dev.bobbin.testing.ftp.TestCertificate;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A service as in a cloud: its Kafka login and a file system's driver come from extra jars, and S3 from a pod's role. */
@Tag("compatibility")
class CloudIT {
    private static Path folder;
    private static Path extraJars;
    private static String bucket;
    private static KafkaBroker broker;
    private static TokenService sts;
    private static ApacheFtp partner;
    private static Installation bobbin;
    private static Replica rest;

    @BeforeAll
    static void start() throws Exception {
        folder = ServerFiles.newFolder("cloud");
        extraJars = folder.resolve("extra-jars");
        jar("login.jar", Map.of(), VaultLogin.class, VaultLogin.Callbacks.class);
        jar("vault/library.jar", Map.of(), VaultLock.class);
        jar(
                "vault/driver.jar",
                Map.of(
                        "META-INF/services/" + FileSystem.class.getName(),
                        VaultFileSystem.class.getName().getBytes(UTF_8)),
                VaultFileSystem.class);
        Files.write(Files.createDirectory(folder.resolve("apps")).resolve("app.jar"), Jars.probe());
        partner = new ApacheFtp(Files.createDirectory(folder.resolve("data")), "ftp");
        Files.writeString(folder.resolve("data/input.txt"), Jobs.TEXT);
        bucket = S3Server.shared().newBucket();
        sts = new TokenService();
        int kafkaPort = Ports.free();
        broker = KafkaBroker.secured(kafkaPort, VaultLogin.PASSWORD);
        bobbin = new Installation(broker, HadoopCluster.shared().confDir())
                .set("kafka.bootstrap.servers", "127.0.0.1:" + kafkaPort)
                .set("kafka.security.protocol", "SASL_SSL")
                .set("kafka.sasl.mechanism", "PLAIN")
                .set("kafka.sasl.jaas.config", VaultLogin.class.getName() + " required username=\"bobbin\";")
                .set("kafka.sasl.client.callback.handler.class", VaultLogin.Callbacks.class.getName())
                .set("kafka.ssl.truststore.type", "PEM")
                .set("kafka.ssl.truststore.location", TestCertificate.shared().certificate())
                .set("bobbin.hadoop.work-dir", "/" + folder.getFileName())
                .set("bobbin.paths.also-allowed", "vault://locked,vault://open,file://" + folder + "," + bucket)
                .set("bobbin.jars.allowed", "file://" + folder + "/apps");
        broker.allowBobbin(bobbin.topic(""));
        partner.settings().forEach((key, value) -> bobbin.set("bobbin.servers.partner." + key, value));
        Map<String, String> hadoop = new HashMap<>(S3Server.shared().properties());
        hadoop.keySet().removeIf(key -> key.endsWith(".key") || key.endsWith(".provider"));
        hadoop.put("fs.s3a.assumed.role.sts.endpoint", sts.endpoint());
        hadoop.put(VaultLock.SETTING, VaultLock.KEY);
        hadoop.forEach(bobbin::setInHadoop);
        int port = Ports.free();
        rest = new Replica(
                        bobbin.command("serve")
                                .env(ExtraJars.VARIABLE, extraJars.toString())
                                .env("AWS_ROLE_ARN", TokenService.ROLE)
                                .env(
                                        "AWS_WEB_IDENTITY_TOKEN_FILE",
                                        Files.writeString(folder.resolve("token"), "first")
                                                .toString())
                                .args("-Dquarkus.http.port=" + port)
                                .start(folder.resolve("service.log")),
                        port)
                .awaitReady();
        // So that the service's own threads for HTTP are the first to open a Kafka producer.
        rest.submit(new Jobs().waiting("first"));
    }

    @AfterAll
    static void stop() {
        rest.close();
        bobbin.close();
        partner.close();
        sts.close();
        broker.close();
    }

    @Test
    void theDriverAndItsKeyReachTasksAndItsJarsReachAUsersDriver() throws IOException {
        String locked = "vault://locked" + folder;
        bobbin.send(ingest("pull", locked + "/raw"));
        bobbin.send(count("count", locked + "/data", locked + "/count"));
        bobbin.send(
                Jars.request("file://" + folder + "/apps/app.jar", "job", "vault://open" + folder + "/data", "count")
                        .put("requestId", "jar"));
        Map<String, Object> local = count("local", locked + "/data", locked + "/local");
        local.put("engine", "local");
        bobbin.send(local);

        Stream.of("pull", "count", "jar", "local").forEach(id -> Jars.assertEnded(bobbin.awaitResult(id), "SUCCEEDED"));
        assertThat(folder.resolve("raw/input.txt")).hasContent(Jobs.TEXT);
        for (String id : new String[] {"count", "local"}) {
            Path output =
                    Path.of(bobbin.awaitResult(id).get("outputPath").asText().replace("vault://locked", ""));
            assertThat(output.resolve("part-r-00000")).content().contains("be\t2\n");
        }
        assertThat(bobbin.awaitResult("jar").at("/counters/Probe.LINES").asInt())
                .isEqualTo(1);
        assertThat(HadoopCluster.shared()
                        .fileSystem()
                        .globStatus(hadoopPath("/" + folder.getFileName() + "/lib/*/bobbin-extra-*")))
                .as("the login module stays with the service")
                .hasSize(2);
    }

    @Test
    void theRoleServesTheServiceAndItsTasksWithTheCurrentToken() throws IOException {
        Jobs jobs = new Jobs(
                hadoopPath(bucket)
                        .getFileSystem(
                                TestHadoop.with(S3Server.shared().properties()).conf()),
                hadoopPath(bucket + "/jobs"));
        jobs.assertRight(rest.run(jobs.local("in-the-service")));
        assertThat(sts.tokens()).containsOnly("first");

        Files.writeString(folder.resolve("token"), "second");
        JsonNode onYarn = rest.run(jobs.onYarn("on-yarn"));

        jobs.assertRight(onYarn);
        assertThat(sts.tokens()).containsOnly("first", "second");
    }

    @Test
    void noJobCanPlantAJarOrReadTheToken() {
        assertThat(rest.post("/api/jobs", ingest("plant", "file://" + extraJars + "/more"))
                        .status())
                .isEqualTo(403);
        assertThat(rest.post("/api/jobs", count("steal", "file://" + folder + "/token", "/out"))
                        .status())
                .isEqualTo(403);
    }

    @Test
    void withoutTheJarsDoctorSaysWhereTheyGo() {
        JavaProcess doctor = bobbin.command("doctor").start(folder.resolve("doctor.log"));

        assertThat(doctor.awaitExit(Replica.PATIENCE)).isEqualTo(1);
        assertThat(doctor.output()).contains(VaultLogin.class.getName(), "Put its jar in extra-jars");
    }

    private static Map<String, Object> ingest(String id, String output) {
        return Map.of(
                "type", "ftp-ingest", "requestId", id, "server", "partner", "sourcePath", "/", "outputPath", output);
    }

    private static Map<String, Object> count(String id, String input, String output) {
        return new HashMap<>(Map.of("type", "wordcount", "requestId", id, "inputPaths", input, "outputPath", output));
    }

    private static org.apache.hadoop.fs.Path hadoopPath(String path) {
        return new org.apache.hadoop.fs.Path(path);
    }

    private static void jar(String name, Map<String, byte[]> resources, Class<?>... classes) throws IOException {
        Map<String, byte[]> entries = new HashMap<>(resources);
        for (Class<?> type : classes) {
            String entry = type.getName().replace('.', '/') + ".class";
            try (InputStream in = type.getResourceAsStream("/" + entry)) {
                entries.put(entry, in.readAllBytes());
            }
        }
        Files.createDirectories(extraJars.resolve(name).getParent());
        Files.write(extraJars.resolve(name), Jars.zip(entries));
    }
}
