package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import org.junit.jupiter.api.Test;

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
}
