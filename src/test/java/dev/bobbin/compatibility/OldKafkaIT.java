package dev.bobbin.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.TopicIds;
import dev.bobbin.model.Json;
import dev.bobbin.service.FullQueue;
import dev.bobbin.service.Jobs;
import dev.bobbin.service.Yarn;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ZooKeeperBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka 2.7.2, which has no topic ids. The last test upgrades the broker to 3.9, which gives its topics ids. */
@Tag("compatibility")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OldKafkaIT {
    private static final Path RELEASED = Path.of(
            System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"),
            "bobbin/released/cc2a177");

    private static ZooKeeperBroker broker;

    private final Jobs jobs = new Jobs();

    @BeforeAll
    static void start() throws IOException {
        broker = new ZooKeeperBroker("kafka-2.7");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @ParameterizedTest(name = "with topic ids: {0}")
    @ValueSource(booleans = {false, true})
    void aBacklogInTwoTopicsIsAnsweredWholeAndSoAreTopicsThatAreMadeAgain(boolean current) throws Exception {
        try (Installation bobbin = current ? Installation.create() : installation()) {
            String more = bobbin.topic("more");
            bobbin.set("bobbin.topics.more-requests", more);
            Instant now = Instant.now();
            makeAndFill(bobbin, bobbin.topic("requests"), "first", 20, now);
            makeAndFill(bobbin, more, "second", 20, now);
            Replica replica = bobbin.start();
            awaitAnswers(bobbin, "first", 20);
            awaitAnswers(bobbin, "second", 20);

            // Its records are not even newer, and fill it past the consumer's position before that notices anything.
            replica.process().signal("STOP");
            delete(bobbin, more);
            makeAndFill(bobbin, more, "again", 30, now.minusSeconds(60));
            replica.process().signal("CONT");
            awaitAnswers(bobbin, "again", 30);

            replica.stop();
            delete(bobbin, bobbin.topic("commands"));
            delete(bobbin, more);
            makeAndFill(bobbin, more, "later", 60, now.minusSeconds(120));
            bobbin.start();
            awaitAnswers(bobbin, "later", 60);
            assertThat(bobbin.results().all()).hasSize(130);
        }
    }

    @Test
    void aLedgerOfTheLastReleaseKeepsItsMarksAndItsTagWhileItsJobRuns() throws Exception {
        assumeTrue(Files.exists(RELEASED), "Run .ci/released-build");
        try (Installation bobbin = installation().build(RELEASED)) {
            Replica old = bobbin.start();
            sendWithoutAnId(bobbin);
            Replica upgraded;
            try (FullQueue queue = new FullQueue()) {
                bobbin.send(jobs.held("held"));
                await().atMost(Replica.PATIENCE)
                        .until(() -> !Yarn.shared().applicationsOf(bobbin).isEmpty());
                old.stop();
                rewind(bobbin);
                upgraded = bobbin.build(Replica.THIS_BUILD).start().awaitLeading();
            }

            assertRanAsOneApplication(bobbin.awaitResult("held"));
            assertNothingRanAgain(bobbin, 2);
            upgraded.stop();
            bobbin.start().awaitLeading();
            bobbin.log("ledger")
                    .awaitFirst(record -> record.key().equals("installation/id")
                            && !record.json().asText().equals(TopicIds.NONE));
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void threeJobsRunAndTheTagAndTheMarksOutliveATakeoverAndAnUpgradeOfTheBroker() throws Exception {
        try (Installation bobbin = installation();
                ThreeJobs three = new ThreeJobs(bobbin, HadoopCluster.shared().fileSystem())) {
            Replica first = bobbin.start().awaitLeading();
            Replica second = bobbin.start();
            three.runAndCheck();
            sendWithoutAnId(bobbin);
            try (FullQueue queue = new FullQueue()) {
                bobbin.send(jobs.held("held"));
                await().atMost(Replica.PATIENCE).until(() -> applications(bobbin) == 5);
                first.process().kill();
                second.awaitLeading();
            }
            assertRanAsOneApplication(bobbin.awaitResult("held"));
            assertThat(idOf(bobbin)).matches("[0-9a-f]{32}").isNotEqualTo(TopicIds.NONE);

            second.stop();
            broker.upgradeTo("kafka-3");
            await().ignoreExceptions()
                    .atMost(Replica.PATIENCE)
                    .until(() -> !bobbin.id().equals(TopicIds.NONE));
            rewind(bobbin);
            bobbin.start();
            assertNothingRanAgain(bobbin, 5);
            three.runAndCheck();
            assertThat(applications(bobbin)).isEqualTo(9);
        }
    }

    @Test
    void aBrokerThatIsTooOldIsRefusedWithTheReason() throws IOException {
        try (ZooKeeperBroker tooOld = new ZooKeeperBroker("kafka-2.4");
                Installation bobbin =
                        new Installation(tooOld, HadoopCluster.shared().confDir())) {
            for (String command : List.of("doctor", "serve")) {
                JavaProcess run = bobbin.command(command)
                        .args("-Dquarkus.http.host-enabled=false")
                        .start(bobbin.localFolder().resolve(command + ".log"));

                assertThat(run.awaitExit(Replica.PATIENCE)).isEqualTo(1);
                assertThat(run.output()).contains(tooOld.address() + " is older than Kafka 2.5");
            }
            assertThat(KafkaClients.get(bobbin.kafka().admin().listTopics().names()))
                    .isEmpty();
        }
    }

    private static Installation installation() {
        return new Installation(broker, HadoopCluster.shared().confDir()).set("bobbin.session-timeout", "6s");
    }

    private static String idOf(Installation bobbin) {
        return bobbin.log("ledger").awaitKey("installation/id").json().asText();
    }

    private static int applications(Installation bobbin) throws Exception {
        return Yarn.shared()
                .client()
                .getApplications(null, null, Set.of("bobbin-" + idOf(bobbin)))
                .size();
    }

    private void assertRanAsOneApplication(JsonNode result) throws IOException {
        jobs.assertRight(result);
        assertThat(result.get("applicationIds")).hasSize(1);
    }

    /** Only its partition's mark keeps such a request from running twice. */
    private void sendWithoutAnId(Installation bobbin) throws IOException {
        bobbin.send(jobs.local("nameless").without("requestId"));
        jobs.assertRight(bobbin.results()
                .awaitFirst(result -> result.key().startsWith("job-"))
                .json());
    }

    private void assertNothingRanAgain(Installation bobbin, int earlierJobs) throws IOException {
        jobs.assertRight(bobbin.run(jobs.local("last")));
        assertThat(bobbin.replica().get("/api/jobs").json().get("jobs")).hasSize(earlierJobs + 1);
    }

    /** It works once the stopped replicas have left the group. */
    private static void rewind(Installation bobbin) {
        Map<TopicPartition, OffsetAndMetadata> start =
                Map.of(new TopicPartition(bobbin.topic("requests"), 0), new OffsetAndMetadata(0));
        await().ignoreExceptions()
                .atMost(Replica.PATIENCE)
                .untilAsserted(() -> KafkaClients.get(bobbin.kafka()
                        .admin()
                        .alterConsumerGroupOffsets(bobbin.topic("intake"), start)
                        .all()));
    }

    private static void delete(Installation bobbin, String topic) {
        KafkaClients.get(bobbin.kafka().admin().deleteTopics(List.of(topic)).all());
    }

    /** With requests that are rejected, which is an answer that takes no time. */
    private static void makeAndFill(Installation bobbin, String topic, String stem, int count, Instant time) {
        await().ignoreExceptions()
                .pollDelay(Duration.ZERO)
                .atMost(Replica.PATIENCE)
                .untilAsserted(() -> KafkaClients.get(bobbin.kafka()
                        .admin()
                        .createTopics(List.of(new NewTopic(topic, 1, (short) 1)))
                        .all()));
        try (var producer = bobbin.kafka().producer(Map.of())) {
            for (int i = 0; i < count; i++) {
                byte[] request = Json.write(Map.of("type", "wordcount", "requestId", stem + "-" + i));
                KafkaClients.get(producer.send(
                        new ProducerRecord<>(topic, 0, time.toEpochMilli(), stem.getBytes(UTF_8), request)));
            }
        }
    }

    private static void awaitAnswers(Installation bobbin, String stem, int count) {
        await().atMost(Duration.ofSeconds(45))
                .untilAsserted(() -> assertThat(bobbin.results().all())
                        .extracting(result -> result.json().path("requestId").asText())
                        .containsAll(IntStream.range(0, count)
                                .mapToObj(i -> stem + "-" + i)
                                .toList()));
    }
}
