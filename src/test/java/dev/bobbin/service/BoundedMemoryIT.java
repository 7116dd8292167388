package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.TopicLog;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Loads that are several times the heap. A replica that runs out of memory exits, and the test then fails. */
@Tag("long")
class BoundedMemoryIT {
    private final Jobs jobs = new Jobs();

    @Test
    void finishedJobsOfMoreThanTheHeapAreRememberedAcrossARestart() {
        try (Installation bobbin = Installation.create().jvmOptions("-Xmx192m", "-XX:+UseSerialGC")) {
            Replica first = bobbin.start();
            workOff(bobbin, 600, 245_000);
            first.stop();

            Replica second = bobbin.start();

            assertThat(second.job("large-0").at("/request/inputPaths"))
                    .isEqualTo(large(0, 245_000).get("inputPaths"));
            assertThat(second.post("/api/jobs", large(599, 245_000)).status()).isEqualTo(200);
            assertThat(second.post("/api/jobs", jobs.local("large-1")).status()).isEqualTo(409);
            assertThat(second.get("/api/jobs?limit=500").json().get("jobs")).isNotEmpty();
            assertThat(second.post("/api/jobs/large-2/rerun", "{}").status()).isLessThan(300);
        }
    }

    @Test
    void aCompressedBurstOfMoreThanTheHeapIsWorkedOff() throws IOException {
        try (Installation bobbin = Installation.create().jvmOptions("-XX:+UseSerialGC")) {
            Replica replica = bobbin.start();

            workOff(bobbin, 3_000, 230_000);

            jobs.assertRight(replica.run(jobs.local("after")));
        }
    }

    /** Each waits for a job that has been cancelled, so it is admitted and stored whole, and costs no run. */
    private void workOff(Installation bobbin, int count, int bytes) {
        bobbin.send(jobs.waiting("gone"));
        bobbin.send(Map.of("type", "cancel", "jobId", "gone"));
        try (KafkaProducer<byte[], byte[]> zstd = bobbin.kafka()
                .producer(Map.of(
                        ProducerConfig.COMPRESSION_TYPE_CONFIG,
                        "zstd",
                        ProducerConfig.BATCH_SIZE_CONFIG,
                        900_000,
                        ProducerConfig.LINGER_MS_CONFIG,
                        100))) {
            for (int i = 0; i < count; i++) {
                var unused = zstd.send(bobbin.record(large(i, bytes)));
            }
        }
        TopicLog results = bobbin.results();
        bobbin.replica()
                .process()
                .awaitUntil(
                        "all have ended",
                        Duration.ofMinutes(5),
                        () -> results.all().size() == count + 1);
        assertThat(results.all())
                .extracting(result -> Jobs.errorCode(result.json()))
                .containsOnly("CANCELLED", "DEPENDENCY_FAILED");
    }

    private ObjectNode large(int number, int bytes) {
        ObjectNode request = jobs.local("large-" + number).put("after", "gone");
        ArrayNode paths = request.putArray("inputPaths");
        for (int i = 0; i < bytes / 1_000; i++) {
            paths.add("/in/" + (1_000 + i) + "/segment".repeat(123));
        }
        return request;
    }
}
