package dev.bobbin.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.ledger.records.Format;
import dev.bobbin.model.Json;
import dev.bobbin.model.state.JobState;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.TopicLog;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Writes finished jobs straight into an installation's ledger, each a copy of a real one under a new id. */
public final class FilledLedger {
    private FilledLedger() {}

    /** No replica may be running. The jobs are {@code old-0} and up. */
    public static void fill(Installation bobbin, String templateId, int count) {
        JobState template = latest(bobbin, "job/" + templateId, JobState.class);
        Checkpoint last = latest(bobbin, "checkpoint", Checkpoint.class);
        String json = new String(Json.write(template), UTF_8);
        TopicPartition ledger = new TopicPartition(bobbin.topic("ledger"), 0);
        try (KafkaProducer<byte[], byte[]> producer =
                bobbin.kafka().producer(Map.of(ProducerConfig.LINGER_MS_CONFIG, 20))) {
            for (int i = 0; i < count; i++) {
                String copy = json.replace(templateId, "old-" + i)
                        .replace("\"sequence\":" + template.sequence(), "\"sequence\":" + (last.nextSequence() + i));
                var unused =
                        producer.send(Format.record(ledger, ("job/old-" + i).getBytes(UTF_8), copy.getBytes(UTF_8)));
            }
            KafkaClients.get(producer.send(Format.record(
                    ledger,
                    "checkpoint".getBytes(UTF_8),
                    Json.write(new Checkpoint(
                            last.commandsTopicId(), last.nextCommandOffset(), last.nextSequence() + count)))));
        }
    }

    private static <T> T latest(Installation bobbin, String key, Class<T> type) {
        try (TopicLog ledger = new TopicLog(bobbin.kafka(), bobbin.topic("ledger"))) {
            String marker = "marker-" + UUID.randomUUID();
            TopicPartition partition = new TopicPartition(bobbin.topic("ledger"), 0);
            // Without the format header, the service skips it.
            KafkaClients.get(
                    bobbin.producer().send(new ProducerRecord<>(partition.topic(), 0, marker.getBytes(UTF_8), null)));
            ledger.awaitKey(marker);
            List<TopicLog.Message> versions = ledger.withKey(key);
            return Json.read(versions.get(versions.size() - 1).record().value(), type);
        }
    }
}
