package dev.bobbin.intake;

import dev.bobbin.kafka.BoundedDecompression;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.RecordCaps;
import dev.bobbin.kafka.Topics;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.reactive.messaging.kafka.KafkaConnector;
import io.smallrye.reactive.messaging.kafka.KafkaConsumer;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Flow;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.spi.Connector;

/** Opens SmallRye channels on request topics. They are made at run time, because the tenants are not known before. */
@Singleton
final class RequestChannels {
    /** Bytes in, nothing skipped, and an offset committed only once its batch is acknowledged. */
    private static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("key.deserializer", ByteArrayDeserializer.class.getName()),
            Map.entry("value.deserializer", ByteArrayDeserializer.class.getName()),
            Map.entry("batch", "true"),
            Map.entry("max.poll.records", "2500"),
            // This bounds a poll of uncompressed records, and BoundedDecompression bounds the others.
            Map.entry("fetch.max.bytes", String.valueOf(4 << 20)),
            // BoundedDecompression needs the classic consumer, and needs it to exist before the first poll.
            Map.entry("group.protocol", "classic"),
            Map.entry("lazy-client", "false"),
            // The consumer pauses once two polls wait in SmallRye's queue.
            Map.entry("pause-if-no-requests", "true"),
            Map.entry("max-queue-size-factor", "2"),
            Map.entry("auto.offset.reset", "earliest"),
            Map.entry("isolation.level", "read_committed"),
            Map.entry("enable.auto.commit", "false"),
            Map.entry("commit-strategy", "latest"),
            Map.entry("allow.auto.create.topics", "false"),
            Map.entry("session.timeout.ms", "8000"),
            Map.entry("heartbeat.interval.ms", "250"),
            Map.entry("poll-timeout", "100"),
            Map.entry("graceful-shutdown", "false"),
            Map.entry("cloud-events", "false"),
            Map.entry("tracing-enabled", "false"));

    private final KafkaConnector connector;
    private final KafkaClients kafka;

    RequestChannels(@Connector(KafkaConnector.CONNECTOR_NAME) KafkaConnector connector, KafkaClients kafka) {
        this.kafka = kafka;
        this.connector = connector;
    }

    /** Batches of records. The consumer pauses, and keeps its partitions, while nobody asks for the next. */
    Flow.Publisher<? extends Message<?>> open(Topics.OfTenant topics) {
        Map<String, String> settings = new HashMap<>(kafka.settings());
        settings.putAll(SETTINGS);
        settings.put("channel-name", topics.intakeGroup());
        settings.put("group.id", topics.intakeGroup());
        settings.put("topics", String.join(",", topics.requests()));
        Flow.Publisher<? extends Message<?>> batches = connector.getPublisher(new SmallRyeConfigBuilder()
                .withSources(new PropertiesConfigSource(settings, topics.intakeGroup(), 100))
                .build());
        BoundedDecompression.install(consumerOf(topics).unwrap(), RecordCaps.REQUESTS);
        return batches;
    }

    /** Returns once no later poll can go on from the old position. */
    void rewind(Topics.OfTenant topics, TopicPartition partition) {
        consumerOf(topics)
                .runOnPollingThread(consumer -> {
                    if (consumer.assignment().contains(partition)) {
                        consumer.seekToBeginning(List.of(partition));
                    }
                })
                .await()
                .indefinitely();
    }

    /** The connector also remembers the consumers of channels that had this name before. */
    private KafkaConsumer<Object, Object> consumerOf(Topics.OfTenant topics) {
        List<KafkaConsumer<Object, Object>> consumers = connector.getConsumers(topics.intakeGroup());
        return consumers.get(consumers.size() - 1);
    }
}
