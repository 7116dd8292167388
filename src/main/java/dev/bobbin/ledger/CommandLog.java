package dev.bobbin.ledger;

import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.records.CommandRecords;
import dev.bobbin.model.request.Envelope;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The topic through which every replica hands requests to the dispatcher. */
@Singleton
public final class CommandLog {
    private static final int DELIVERY_TIMEOUT_MS = 10_000;
    private static final int BUFFER_BYTES = 8 << 20;

    private final TopicPartition commands;
    private final Supplier<KafkaProducer<byte[], byte[]>> open;
    private @Nullable KafkaProducer<byte[], byte[]> producer;

    public CommandLog(KafkaClients kafka, Topics topics) {
        commands = topics.commands();
        open = () -> kafka.producer(Map.of(
                ProducerConfig.CLIENT_ID_CONFIG,
                "bobbin-commands",
                ProducerConfig.BUFFER_MEMORY_CONFIG,
                BUFFER_BYTES,
                ProducerConfig.MAX_BLOCK_MS_CONFIG,
                DELIVERY_TIMEOUT_MS / 2,
                ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
                DELIVERY_TIMEOUT_MS / 2,
                ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                DELIVERY_TIMEOUT_MS));
    }

    /**
     * Returns the last one's offset once all are durable. After a {@link KafkaException}, any of them may or may not have
     * arrived.
     */
    public long append(List<Envelope> batch) {
        KafkaProducer<byte[], byte[]> sender = producer();
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        try {
            batch.forEach(envelope -> sent.add(KafkaClients.send(sender, CommandRecords.of(commands, envelope))));
            return sent.stream()
                    .mapToLong(sending -> KafkaClients.get(sending).offset())
                    .max()
                    .orElse(-1);
        } catch (KafkaException | IllegalStateException e) {
            // Some errors leave an idempotent producer unusable.
            discard(sender);
            throw e instanceof KafkaException failure ? failure : new KafkaException(e);
        }
    }

    private synchronized KafkaProducer<byte[], byte[]> producer() {
        if (producer == null) {
            producer = open.get();
        }
        return producer;
    }

    private synchronized void discard(KafkaProducer<byte[], byte[]> failed) {
        if (failed.equals(producer)) {
            close();
        }
    }

    @PreDestroy
    synchronized void close() {
        if (producer != null) {
            producer.close(Duration.ZERO);
            producer = null;
        }
    }
}
