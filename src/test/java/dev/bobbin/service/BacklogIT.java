package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class BacklogIT {
    private final Jobs jobs = new Jobs();

    @Test
    void aFullBacklogRefusesRestAndPausesKafkaUntilACancelMakesRoom() throws Exception {
        try (Installation bobbin =
                Installation.create().set("bobbin.max-waiting", 3).set("bobbin.retention", "20s")) {
            Replica rest = bobbin.start();
            for (int i = 0; i < 5; i++) {
                bobbin.send(jobs.waiting("w" + i));
            }
            bobbin.events().awaitKey("w2");

            Replica.Answer refused = rest.post("/api/jobs", jobs.local("extra"));
            assertThat(refused.status()).isEqualTo(429);
            assertThat(refused.headers().firstValue("Retry-After")).isPresent();
            assertThat(rest.post("/api/jobs", jobs.local("none").without("requestId"))
                            .status())
                    .isEqualTo(429);
            assertThat(rest.get("/api/jobs/w3").status()).isEqualTo(404);
            assertThat(rest.metric("bobbin_share_used_ratio", "limit=\"max-waiting\""))
                    .isOne();
            await().until(() -> rest.process().output().contains("bobbin.max-waiting for tenant default is full"));

            for (int i = 0; i < 5; i++) {
                bobbin.events().awaitKey("w" + i);
                assertThat(rest.metric("hadoop_jobs_active", "status=\"PENDING\""))
                        .isLessThanOrEqualTo(3);
                assertThat(Jobs.errorCode(
                                rest.post("/api/jobs/w" + i + "/cancel", "").json()))
                        .isEqualTo("CANCELLED");
            }
            jobs.assertRight(rest.run(jobs.local("extra")));
            await("the retention frees the id")
                    .atMost(Replica.PATIENCE)
                    .until(() -> rest.get("/api/jobs/w0").status() == 404);
        }
    }

    @Test
    void aCancelAndTheJobThatAFullBacklogWaitsForBothTakeEffect() throws Exception {
        try (Installation bobbin = Installation.create().set("bobbin.max-waiting", 3)) {
            Replica replica = bobbin.start();
            for (int i = 0; i < 4; i++) {
                bobbin.send(jobs.local("w" + i).put("after", "first"));
            }
            await().atMost(Replica.PATIENCE)
                    .until(() -> replica.process().output().contains("is waiting for first"));

            bobbin.send(Map.of("type", "cancel", "jobId", "w3"));
            bobbin.send(jobs.local("first"));

            assertThat(Jobs.errorCode(bobbin.awaitResult("w3"))).isEqualTo("CANCELLED");
            for (int i = 0; i < 3; i++) {
                jobs.assertRight(bobbin.awaitResult("w" + i));
            }
        }
    }

    @Test
    void intakeGoesOnWhenTheCommandsTopicIsDeletedAndMadeAgain() throws Exception {
        try (Installation bobbin = Installation.create().set("bobbin.max-waiting", 3)) {
            bobbin.start();
            for (int i = 0; i < 30; i++) {
                bobbin.send("not JSON");
            }
            jobs.assertRight(bobbin.run(jobs.local("before")));
            String old = bobbin.kafka().topicId(bobbin.topic("commands"));

            KafkaClients.get(bobbin.kafka()
                    .admin()
                    .deleteTopics(List.of(bobbin.topic("commands")))
                    .all());
            await().atMost(Replica.PATIENCE)
                    .ignoreExceptions()
                    .until(() ->
                            !bobbin.kafka().topicId(bobbin.topic("commands")).equals(old));

            for (int i = 0; i < 6; i++) {
                bobbin.send(jobs.local("again" + i));
            }
            for (int i = 0; i < 6; i++) {
                jobs.assertRight(bobbin.awaitResult("again" + i));
            }
        }
    }
}
