package dev.bobbin.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.model.Json;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replicas that stop, crash and pause at the worst moments. */
@Tag("long")
class TakeoverIT {
    private final Installation bobbin = Installation.create().set("bobbin.session-timeout", "6s");
    private final Yarn yarn = Yarn.shared();
    private final Jobs jobs = new Jobs();
    private final String id = Jobs.newId("takeover");

    @AfterEach
    void stop() {
        bobbin.close();
    }

    @Test
    void aRollingRestartReattachesToYarnRunsLocalJobsAgainAndRestoresADeletedTopic() throws Exception {
        Replica first = bobbin.start().awaitLeading();
        Replica second = bobbin.start();
        java.nio.file.Path input = bobbin.localFolder().resolve("input.gz");
        Replica third;
        try (FullQueue queue = new FullQueue()) {
            second.submit(jobs.held(id));
            second.submit(jobs.endless(id + ".local", input).put("maxAttempts", 1));
            yarn.awaitApplication(id, 1);
            bobbin.events()
                    .awaitFirst(event -> event.key().endsWith(".local")
                            && event.json().get("progress").asDouble() > 0);
            assertThat(first.isLeading())
                    .as("a new replica does not unseat the leader")
                    .isTrue();
            assertThat(first.metric("hadoop_jobs_active") + second.metric("hadoop_jobs_active"))
                    .isEqualTo(2);
            Files.delete(input);
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(input))) {
                out.write(Jobs.TEXT.getBytes(UTF_8));
            }

            first.stop();
            jobs.assertRight(second.awaitEnd(id + ".local"));
            third = bobbin.start();
            deleteTopic(bobbin.topic("results"));
            second.stop();
        }

        assertOneApplicationAndOneResult(third, id);
        assertThat(third.job(id + ".local").get("attempt").asInt()).isEqualTo(2);
        assertThat(first.process().output()).doesNotContain("ERROR");
    }

    @Test
    void aLeaderThatWakesAfterItsSessionChangesNothing() throws Exception {
        try (YarnProxy trap = trap()) {
            Replica paused = bobbin.start().awaitLeading();
            Replica successor = bobbin.start();
            CompletableFuture<Socket> caught = trap.arm(false);
            successor.submit(jobs.onYarn(id));
            Socket submission = caught.get();

            paused.process().signal("STOP");
            bobbin.send(jobs.local(id + ".during"));
            jobs.assertRight(successor.awaitEnd(id));
            JsonNode before = successor.job(id);
            submission.close();
            paused.process().signal("CONT");

            await().atMost(Replica.PATIENCE).until(() -> !paused.isLeading());
            jobs.assertRight(paused.run(jobs.local(id + ".after")));
            assertOneApplicationAndOneResult(paused, id);
            assertThat(paused.job(id)).isEqualTo(before);
            jobs.assertRight(paused.awaitEnd(id + ".during"));
            assertThat(bobbin.results().withKey(id + ".during")).hasSize(1);
            await().atMost(Replica.PATIENCE)
                    .untilAsserted(() -> assertThat(jobs.leftovers(bobbin)).isEmpty());
        }
    }

    @ParameterizedTest(name = "YARN got it: {0}")
    @ValueSource(booleans = {false, true})
    void aCrashInTheMiddleOfSubmittingGivesOneApplication(boolean delivered) throws Exception {
        try (YarnProxy trap = trap()) {
            Replica crashing = bobbin.start();
            CompletableFuture<Socket> caught = trap.arm(delivered);
            bobbin.send(jobs.onYarn(id));
            caught.get();
            if (delivered) {
                yarn.awaitApplication(id, 1);
            }

            crashing.process().kill();

            assertOneApplicationAndOneResult(bobbin.start(), id);
        }
    }

    @Test
    void aSubmissionWithNoAnswerIsFollowedOrElseCancelled() throws Exception {
        try (YarnProxy trap = trap()) {
            Replica replica = bobbin.set("bobbin.hadoop.properties.\"ipc.client.rpc-timeout.ms\"", 4_000)
                    .start();
            CompletableFuture<Socket> timesOut = trap.arm(true);
            replica.submit(jobs.onYarn(id));
            timesOut.get();
            assertOneApplicationAndOneResult(replica, id);
            assertThat(trap.listingsByAttempt())
                    .as("a word count has no children to ask for")
                    .isZero();

            try (FullQueue queue = new FullQueue()) {
                CompletableFuture<Socket> caught = trap.arm(true);
                replica.submit(jobs.held(id + ".cancelled"));
                caught.get();
                replica.post("/api/jobs/" + id + ".cancelled/cancel", "");

                assertThat(Jobs.errorCode(replica.awaitEnd(id + ".cancelled"))).isEqualTo("CANCELLED");
                assertThat(yarn.applicationsOf(id + ".cancelled"))
                        .extracting(ApplicationReport::getYarnApplicationState)
                        .containsExactly(YarnApplicationState.KILLED);
                assertThat(trap.listingsByAttempt())
                        .as("a cancel looks again for a late submission")
                        .isPositive();
            }
        }
    }

    @Test
    void resettingTheRequestOffsetsRunsNothingAgain() throws Exception {
        String team = bobbin.topic("team");
        Replica first = bobbin.set("bobbin.topics.more-requests", team).start();
        bobbin.send(jobs.local(id).without("requestId"));
        bobbin.send("not JSON");
        KafkaClients.get(
                bobbin.producer().send(new ProducerRecord<>(team, 0, null, Json.write(jobs.local(id + ".team")))));
        await().atMost(Replica.PATIENCE).until(() -> bobbin.results().all().size() == 3);
        first.stop();

        OffsetAndMetadata start = new OffsetAndMetadata(0);
        Map<TopicPartition, OffsetAndMetadata> offsets =
                Map.of(new TopicPartition(bobbin.topic("requests"), 0), start, new TopicPartition(team, 0), start);
        await().atMost(Replica.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> bobbin.kafka()
                        .admin()
                        .alterConsumerGroupOffsets(bobbin.topic("intake"), offsets)
                        .all()
                        .get());
        Replica second = bobbin.start();

        jobs.assertRight(bobbin.run(jobs.local(id + ".new")));
        assertThat(second.get("/api/jobs").json().get("jobs")).hasSize(4);
        assertThat(bobbin.results().all()).hasSize(4);
        assertThat(bobbin.deadLetters().awaitFirst(letter -> true).record().value())
                .asString(UTF_8)
                .isEqualTo("not JSON");
        // The first replica may have left its hidden folder to the second one's sweep.
        assertThat(jobs.outputsOf(id)).filteredOn(name -> !name.startsWith("_")).hasSize(1);
    }

    private void deleteTopic(String topic) {
        Admin admin = bobbin.kafka().admin();
        KafkaClients.get(admin.deleteTopics(List.of(topic)).all());
        await().until(() -> !admin.listTopics().names().get().contains(topic));
    }

    private YarnProxy trap() throws IOException {
        YarnProxy trap = new YarnProxy(HadoopCluster.shared().conf());
        bobbin.setInHadoop(YarnConfiguration.RM_ADDRESS, trap.address());
        return trap;
    }

    private void assertOneApplicationAndOneResult(Replica replica, String jobId) throws Exception {
        JsonNode result = replica.awaitEnd(jobId);
        jobs.assertRight(result);
        assertThat(result.get("attempt").asInt()).isOne();
        assertThat(yarn.applicationsOf(jobId)).hasSize(1);
        bobbin.awaitResult(jobId);
        assertThat(bobbin.results().withKey(jobId)).hasSize(1);
    }
}
