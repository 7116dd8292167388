package dev.bobbin.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.request.RawRequest;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.TopicLog.Message;
import java.util.Arrays;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Requests that are small in Kafka and large in the service, whose heap is 512 MB. */
class CompressedRequestsIT {
    private static final int ROOM_FOR_ONE_BATCH = 340 << 20;

    private final Jobs jobs = new Jobs();

    @Test
    void aRecordThatExpandsTo300MbIsRejectedAndItsBatchIsServed() throws Exception {
        try (Installation bobbin = Installation.create()) {
            Replica replica = bobbin.start();
            byte[] huge = new byte[300 << 20];
            Arrays.fill(huge, (byte) 'x');
            ProducerRecord<byte[], byte[]> oversized = bobbin.record(huge);
            oversized.headers().add("correlation-id", "huge".getBytes(UTF_8));

            try (KafkaProducer<byte[], byte[]> producer = bobbin.kafka()
                    .producer(Map.of(
                            "compression.type", "zstd",
                            "linger.ms", 60_000,
                            "batch.size", ROOM_FOR_ONE_BATCH,
                            "buffer.memory", ROOM_FOR_ONE_BATCH,
                            "max.request.size", ROOM_FOR_ONE_BATCH))) {
                var unusedBefore = producer.send(bobbin.record(jobs.local("before")));
                var unusedOversized = producer.send(oversized);
                var unusedAfter = producer.send(bobbin.record(jobs.local("after")));
                producer.flush();
                assertThat(producer.metrics().values())
                        .as("the three records share a batch")
                        .filteredOn(metric -> metric.metricName().name().equals("records-per-request-avg"))
                        .extracting(metric -> (Double) metric.metricValue())
                        .containsExactly(3.0);
            }

            jobs.assertRight(bobbin.awaitResult("before"));
            jobs.assertRight(bobbin.awaitResult("after"));
            Message letter =
                    bobbin.deadLetters().awaitFirst(message -> "huge".equals(message.header("correlation-id")));
            assertThat(letter.header("bobbin-truncated")).isEqualTo("true");
            assertThat(letter.header("bobbin-origin-offset")).isEqualTo("1");
            assertThat(letter.record().value()).isEqualTo(Arrays.copyOf(huge, RawRequest.MAX_VALUE_BYTES));
            JsonNode rejection = bobbin.awaitResult(letter.header("bobbin-job-id"));
            assertThat(Jobs.errorCode(rejection)).isEqualTo("REQUEST_TOO_LARGE");
            assertThat(replica.get("/q/health/live").status()).isEqualTo(200);
        }
    }
}
