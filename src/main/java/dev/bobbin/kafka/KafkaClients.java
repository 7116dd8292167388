package dev.bobbin.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.smallrye.common.annotation.Identifier;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.eclipse.microprofile.config.Config;

/** Makes every Kafka client from the operator's {@code kafka.*} settings. What the promises rest on overrides them. */
@Singleton
public final class KafkaClients {
    private static final int ADMIN_TIMEOUT_MS = 10_000;

    private final Map<String, Object> common;
    private final Supplier<Admin> admin;
    private volatile boolean adminOpen;

    /** Each is looked up again, because Quarkus's map lets a variable win over {@code -D}, and over the embedded broker. */
    @Inject
    KafkaClients(@Identifier("default-kafka-broker") Map<String, Object> settings, Config config) {
        this(Maps.transformEntries(
                settings,
                (key, value) -> config.getOptionalValue("kafka." + key, String.class)
                        .map(Object.class::cast)
                        .orElse(value)));
    }

    public KafkaClients(Map<String, Object> settings) {
        common = new HashMap<>(Map.of("retry.backoff.ms", 5, "enable.metrics.push", false));
        common.putAll(settings);
        common.remove(ConsumerConfig.GROUP_ID_CONFIG);
        common.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
        admin = Suppliers.memoize(this::openAdmin);
    }

    /** For a client that is made elsewhere. */
    public Map<String, String> settings() {
        return Maps.transformValues(Map.copyOf(common), String::valueOf);
    }

    public Optional<String> bootstrapServers() {
        return Optional.ofNullable(common.get(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG))
                .map(Object::toString)
                .filter(servers -> !servers.isBlank());
    }

    /** Shared: never close it. */
    public Admin admin() {
        return admin.get();
    }

    private Admin openAdmin() {
        Map<String, Object> config = new HashMap<>(common);
        config.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, ADMIN_TIMEOUT_MS);
        config.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, ADMIN_TIMEOUT_MS);
        Admin opened = Admin.create(config);
        adminOpen = true;
        return opened;
    }

    /** The broker's id for a topic, or {@link TopicIds#NONE}. Lower case, so that it can be part of a YARN tag. */
    public String topicId(String topic) {
        Uuid id = get(admin().describeTopics(List.of(topic))
                .allTopicNames()
                .thenApply(found -> requireNonNull(found.get(topic)).topicId()));
        return HexFormat.of().toHexDigits(id.getMostSignificantBits())
                + HexFormat.of().toHexDigits(id.getLeastSignificantBits());
    }

    public KafkaProducer<byte[], byte[]> producer(Map<String, Object> overrides) {
        Map<String, Object> config = new HashMap<>(common);
        config.put(ProducerConfig.ACKS_CONFIG, "all");
        config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        config.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 * 1024);
        config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, Topics.MAX_RECORD_BYTES);
        config.putAll(overrides);
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    public KafkaConsumer<byte[], byte[]> consumer(Map<String, Object> overrides) {
        Map<String, Object> config = new HashMap<>(common);
        config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 2_000);
        config.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 4 * 1024 * 1024);
        config.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
        config.putAll(overrides);
        KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        // A broker may compress a topic whatever its producer does.
        BoundedDecompression.install(consumer, RecordCaps.OWN_TOPICS);
        return consumer;
    }

    /** Throws at once if the send has failed already. In an outage each send blocks and then fails; one is enough to know. */
    public static Future<RecordMetadata> send(
            KafkaProducer<byte[], byte[]> producer, ProducerRecord<byte[], byte[]> record) {
        Future<RecordMetadata> sending = producer.send(record);
        if (sending.isDone()) {
            get(sending);
        }
        return sending;
    }

    /** Waits for a Kafka call, and throws its failure as Kafka's blocking calls do. */
    public static <T> T get(Future<T> call) {
        try {
            return call.get();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
        }
    }

    @PreDestroy
    public void close() {
        if (adminOpen) {
            admin().close(Duration.ZERO);
        }
    }
}
