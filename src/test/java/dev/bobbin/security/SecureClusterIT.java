package dev.bobbin.security;

import static dev.bobbin.jobtype.jar.Jars.assertEnded;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.bobbin.jobtype.jar.Follower;
import dev.bobbin.jobtype.jar.Jars;
import dev.bobbin.jobtype.spark.Sparks;
import dev.bobbin.model.Json;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.KafkaBroker;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.SecureCluster;
import dev.bobbin.testing.TopicLog;
import dev.bobbin.testing.ftp.ApacheFtp;
import dev.bobbin.testing.ftp.TestCertificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Tenants as proxy users, on Kerberos and on Kafka with TLS, SASL and the documented ACLs. The tests build on each other. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("long")
class SecureClusterIT {
    /** Every secret of this installation holds it. */
    private static final String MARKER = "marker-";

    private static final String KAFKA_PASSWORD = MARKER + "kafka-password";
    private static final String[] ADMIN = {"Authorization", "Bearer " + MARKER + "admin-token"};

    @TempDir
    static Path temp;

    private static SecureCluster cluster;
    private static KafkaBroker broker;
    private static ApacheFtp ftp;
    private static Installation bobbin;
    private static Replica rest;
    private static String bucket;
    private static int saslPort;
    private static Instant loggedIn;

    @BeforeAll
    static void start() throws Exception {
        cluster = new SecureCluster();
        saslPort = Ports.free();
        broker = KafkaBroker.secured(saslPort, KAFKA_PASSWORD);
        ftp = new ApacheFtp(Files.createDirectory(temp.resolve("ftp")), "ftp");
        Files.writeString(ftp.root().resolve("a.txt"), Jobs.TEXT);
        Files.write(Files.createDirectory(temp.resolve("apps")).resolve("app.jar"), Jars.probe());
        bucket = S3Server.shared().newBucket();
        bobbin = install();
        grantKafkaRights();
        rest = bobbin.start();
        loggedIn = Instant.now();
        // The leader trims decided commands every minute, so a reader that starts later would miss some.
        bobbin.log("commands");
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable part : Arrays.asList(bobbin, ftp, broker, cluster)) {
            if (part != null) {
                part.close();
            }
        }
    }

    @Test
    @Order(1)
    void builtInJobsRunAsTheTenantsUser() {
        assertEnded(
                run(
                        "red",
                        "pull",
                        Map.of("type", "ftp-ingest", "server", "partner", "sourcePath", "/", "outputPath", "raw")),
                "SUCCEEDED");
        JsonNode count =
                run("red", "count", Map.of("type", "wordcount", "inputFrom", "pull", "outputPath", bucket + "/counts"));
        assertEnded(count, "SUCCEEDED");
        assertThat(count.get("totalWords").asInt()).isEqualTo(6);
        JsonNode fromS3 = run(
                "red",
                "again",
                Map.of("type", "wordcount", "inputPaths", count.get("outputPath"), "outputPath", "counts"));
        assertEnded(fromS3, "SUCCEEDED");

        assertThat(cluster.fs("-cat", fromS3.get("outputPath").asText() + "/_METADATA"))
                .containsPattern("\"user\" ?: ?\"alice\"");
        assertThat(cluster.fs("-ls", "-R", "/user/alice").lines().filter(line -> line.contains(" /user/alice")))
                .hasSizeGreaterThan(5)
                .allMatch(line -> line.contains(" alice "));
    }

    @Test
    @Order(2)
    void hadoopsOwnRightsBindATenantToo() {
        Map<String, Object> intoAlices =
                Map.of("type", "wordcount", "inputPaths", "/user/alice/raw", "outputPath", "/user/alice/stolen");
        assertEnded(run("blue", "write", intoAlices), "FORBIDDEN", "user=bob");
        assertEnded(run("green", "write", intoAlices), "FORBIDDEN", "hadoop.proxyuser.bobbin.users");
    }

    @Test
    @Order(3)
    void aDriverOutlastsAFailoverAndTheServicesFirstTicket() throws IOException {
        bobbin.sendAs(
                "red",
                Jars.request("file://" + temp + "/apps/app.jar", "pause", "raw/a.txt", temp.toString())
                        .put("requestId", "driver"));
        await().atMost(Replica.PATIENCE)
                .until(() -> Files.exists(temp.resolve("paused"))
                        || !bobbin.log("red.results").withKey("red~driver").isEmpty());
        // Every connection after the failover is a new one, and needs a ticket that is still good.
        await().atMost(Replica.PATIENCE).until(() -> Instant.now().isAfter(loggedIn.plus(SecureCluster.TICKET_LIFE)));
        new Follower(rest, "red~driver", ADMIN).awaitText("more than the ledger keeps");
        cluster.failOver();
        Files.createFile(temp.resolve("go-on"));

        JsonNode result = bobbin.log("red.results").awaitKey("red~driver").json();
        assertEnded(result, "SUCCEEDED");
        assertThat(result.get("applicationIds")).hasSize(2);
        assertThat(result.at("/counters/Probe.LINES").asInt()).isEqualTo(1);
        assertThat(rest.get("/api/jobs/red~driver/logs", ADMIN).body())
                .contains("true as alice with [HDFS_DELEGATION_TOKEN, RM_DELEGATION_TOKEN]");
        assertThat(result.at("/usage/vcoreSeconds").asLong()).isPositive();
    }

    /** Without Hadoop's native library, a secure node lets a caller in, checks the ACL, and then cannot open the file. */
    @Test
    @Order(7)
    void yarnsWebServicesTakeTheServicesTicketAndALogThatANodeWithholdsIsSkipped() {
        assertThat(new Follower(rest, "red~driver", ADMIN).toTheEnd())
                .startsWith("[skipped]")
                .contains("true as alice");
        await().until(cluster::nodeManagersOutput, output -> output.contains("ContainerLogsUtils.openLogFileForRead"));
    }

    @Test
    @Order(8)
    void uploadsAndOutputAreTheTenantsUsers() {
        String path = rest.post("/api/uploads?name=a.txt", "b a b", ADMIN[0], ADMIN[1], "Bobbin-Tenant", "red")
                .json()
                .get("path")
                .asText();
        JsonNode count = run(
                "red",
                "uploaded",
                Map.of("type", "wordcount", "engine", "auto", "inputPaths", path, "outputPath", "counts"));
        String part = "/api/jobs/red~uploaded/output/part-r-00000";

        assertThat(path).startsWith("hdfs://pair/user/alice/.bobbin/");
        assertThat(rest.get(part, ADMIN[0], ADMIN[1], "Range", "bytes=4-").body())
                .isEqualTo("b\t2\n");
        cluster.fs("-chmod", "044", count.get("outputPath").asText() + "/part-r-00000");
        assertThat(rest.get(part, ADMIN).body()).contains("FORBIDDEN", "user=alice");
    }

    @Test
    @Order(4)
    void sparkRunsOnTokensAsTheTenantsUser() throws IOException {
        bobbin.sendAs("red", Sparks.python("count", "raw/a.txt", "by-spark").put("requestId", "spark"));

        assertEnded(bobbin.log("red.results").awaitKey("red~spark").json(), "SUCCEEDED");
        assertThat(cluster.fs("-ls", "/user/alice/by-spark/part-00000")).contains(" alice ");
        assertThat(rest.get("/api/jobs/red~spark/logs", ADMIN).body()).contains("user: alice");
    }

    @Test
    @Order(4)
    void repeatedJobsAsProxyUsersLeaveNoFileSystemBehind() throws IOException {
        countLocally(0, 1);
        long before = instancesOf("org.apache.hadoop.hdfs.DFSClient");
        countLocally(1, 6);
        assertThat(instancesOf("org.apache.hadoop.hdfs.DFSClient")).isPositive().isEqualTo(before);
    }

    @Test
    @Order(5)
    void noSecretIsWrittenAnywhere() throws IOException {
        Map<String, Object> withPassword =
                Map.of("type", "wordcount", "inputPaths", "s3a://key:" + MARKER + "typed@bucket/a", "outputPath", "a");
        assertThat(rest.post("/api/jobs", withPassword, ADMIN[0], ADMIN[1], "Bobbin-Tenant", "red")
                        .status())
                .isEqualTo(400);
        assertEnded(
                run(
                        "red",
                        "refused",
                        Map.of("type", "ftp-ingest", "server", "locked", "sourcePath", "/", "outputPath", "raw")),
                "TRANSFER_FAILED",
                "530");

        Map<String, String> places = new TreeMap<>();
        places.put("the service's log", rest.process().output());
        for (String path : List.of("/q/metrics", "/q/health", "/api/jobs", "/api/jobs/red~refused/logs")) {
            places.put(path, rest.get(path, ADMIN).body());
        }
        places.put(
                "HDFS",
                cluster.fs(
                        "-cat",
                        "/user/alice/counts/*/_METADATA",
                        "/user/alice/counts/*/_LOG/*",
                        bobbin.log("red.results")
                                .awaitKey("red~pull")
                                .json()
                                .get("manifestPath")
                                .asText()));
        for (String topic : List.of("commands", "ledger", "red.results", "red.events", "red.dead-letter")) {
            bobbin.log(topic)
                    .awaitFirst(message -> textOf(message)
                            .contains(
                                    topic.endsWith("letter")
                                            ? "***"
                                            : topic.equals("commands") ? "refused" : "TRANSFER_FAILED"));
            places.put(
                    topic,
                    bobbin.log(topic).all().stream()
                            .map(SecureClusterIT::textOf)
                            .collect(Collectors.joining()));
        }
        for (Path folder : cluster.logsAndContainerFiles()) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.filter(
                                path -> path.toString().matches(".*(\\.xml|\\.sh|\\.log|log|stdout|stderr)")
                                        && Files.isRegularFile(path))
                        .toList()) {
                    places.put(file.toString(), Files.readString(file, ISO_8859_1));
                }
            }
        }
        assertThat(places.keySet())
                .filteredOn(place -> place.endsWith("job.xml"))
                .hasSizeGreaterThanOrEqualTo(5);
        assertThat(Maps.filterValues(places, text -> text.contains(MARKER)).keySet())
                .isEmpty();
    }

    @Test
    @Order(6)
    void doctorNamesWhatToFix() throws Exception {
        assertThat(doctor(
                        "-Dbobbin.kerberos.principal=nobody@EXAMPLE.COM",
                        "-Dkafka.sasl.jaas.config=" + login(MARKER + "wrong")))
                .contains("Check bobbin.kerberos.principal", "kafka.* security settings")
                .doesNotContain(MARKER);
        assertThat(doctor()).contains("is writable by alice", "hadoop.proxyuser.bobbin.users");
    }

    private static Installation install() throws Exception {
        Installation made = new Installation(broker, cluster.confDir())
                .set("java.security.krb5.conf", cluster.krb5ConfOfTheService())
                .set("bobbin.kerberos.principal", SecureCluster.SERVICE_PRINCIPAL)
                .set("bobbin.kerberos.keytab", cluster.keytab())
                .set("kafka.bootstrap.servers", "127.0.0.1:" + saslPort)
                .set("kafka.security.protocol", "SASL_SSL")
                .set("kafka.sasl.mechanism", "PLAIN")
                .set("kafka.sasl.jaas.config", login(KAFKA_PASSWORD))
                .set("kafka.ssl.truststore.type", "PEM")
                .set("kafka.ssl.truststore.location", TestCertificate.shared().certificate())
                .set("bobbin.auth.tokens.operator.token", ADMIN[1].substring("Bearer ".length()))
                .set("bobbin.auth.tokens.operator.roles", "admin")
                .set("bobbin.tenants.red.servers", "partner,locked")
                .set("bobbin.tenants.red.jars", "file://" + temp + "/apps");
        Map.of("red", "alice", "blue", "bob", "green", "carol")
                .forEach((tenant, user) -> made.set("bobbin.tenants." + tenant + ".run-as", user)
                        .set("bobbin.tenants." + tenant + ".paths", "/user/alice," + bucket));
        if (Sparks.isAvailable()) {
            Sparks.settings().forEach(made::set);
            made.set("bobbin.tenants.red.jars", "file://" + temp + "/apps,file://" + Sparks.apps());
        }
        ftp.settings().forEach((key, value) -> made.set("bobbin.servers.partner." + key, value));
        ftp.settingsWith("password", MARKER + "wrong")
                .forEach((key, value) -> made.set("bobbin.servers.locked." + key, value));
        S3Server.shared().properties().forEach(made::setInHadoop);
        return made;
    }

    private static String login(String password) {
        return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"bobbin\" password=\""
                + password + "\";";
    }

    /** Those in docs/security.md. */
    private static void grantKafkaRights() throws Exception {
        bobbin.kafka()
                .admin()
                .createAcls(List.of(
                        allow(ResourceType.TOPIC, "", AclOperation.CREATE),
                        allow(ResourceType.TOPIC, "", AclOperation.READ),
                        allow(ResourceType.TOPIC, "", AclOperation.WRITE),
                        allow(ResourceType.TOPIC, "", AclOperation.DESCRIBE_CONFIGS),
                        allow(ResourceType.TOPIC, "commands", AclOperation.DELETE),
                        allow(ResourceType.GROUP, "", AclOperation.READ),
                        allow(ResourceType.TRANSACTIONAL_ID, "dispatcher", AclOperation.WRITE)))
                .all()
                .get();
    }

    private static AclBinding allow(ResourceType type, String suffix, AclOperation operation) {
        return new AclBinding(
                new ResourcePattern(type, bobbin.topic(suffix), PatternType.PREFIXED),
                new AccessControlEntry("User:bobbin", "*", operation, AclPermissionType.ALLOW));
    }

    private static JsonNode run(String tenant, String id, Map<String, Object> request) {
        bobbin.sendAs(tenant, Json.MAPPER.<ObjectNode>valueToTree(request).put("requestId", id));
        return bobbin.log(tenant + ".results")
                .awaitFirst(message -> message.json().path("requestId").asText().equals(id))
                .json();
    }

    private static void countLocally(int from, int to) {
        JsonNode input = bobbin.log("red.results").awaitKey("red~count").json().get("outputPath");
        for (int i = from; i < to; i++) {
            for (String tenant : List.of("red", "blue")) {
                assertEnded(
                        run(
                                tenant,
                                "local-" + i,
                                Map.of(
                                        "type",
                                        "wordcount",
                                        "engine",
                                        "local",
                                        "inputPaths",
                                        input,
                                        "outputPath",
                                        bucket + "/local")),
                        "SUCCEEDED");
            }
        }
    }

    private static long instancesOf(String className) throws IOException {
        return rest.jcmd("GC.class_histogram")
                .lines()
                .filter(line -> line.endsWith(" " + className))
                .mapToLong(line -> Long.parseLong(line.strip().split(" +", 3)[1]))
                .sum();
    }

    /** A command holds its request in Base64. */
    private static String textOf(TopicLog.Message message) {
        String text = message.record().value() == null
                ? ""
                : new String(message.record().value(), UTF_8);
        String raw = message.record().topic().endsWith(".commands")
                ? message.json().at("/raw/value").asText()
                : "";
        return text + new String(Base64.getDecoder().decode(raw), UTF_8) + message.header("bobbin-error-message");
    }

    private static String doctor(String... settings) throws IOException {
        try (JavaProcess process =
                bobbin.command("doctor").args(settings).start(Files.createTempFile(temp, "doctor", ".log"))) {
            assertThat(process.awaitExit(Replica.PATIENCE)).as(process::output).isEqualTo(1);
            return process.output();
        }
    }
}
