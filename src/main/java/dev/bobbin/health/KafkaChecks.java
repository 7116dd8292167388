package dev.bobbin.health;

import dev.bobbin.cluster.ExtraJars;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.TopicSetup;
import dev.bobbin.kafka.Topics;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Checks the brokers, the topics, and that transactions work. */
@Singleton
final class KafkaChecks {
    static final String KAFKA = "Kafka";

    private static final String TOPICS = "Kafka topics";
    private static final int TRANSACTION_TIMEOUT_MS = 12_000;
    private static final Duration VERSION_TIMEOUT = Duration.ofSeconds(8);

    private final KafkaClients kafka;
    private final Topics topics;
    private final TopicSetup setup;

    KafkaChecks(KafkaClients kafka, Topics topics, TopicSetup setup) {
        this.kafka = kafka;
        this.topics = topics;
        this.setup = setup;
    }

    List<Finding> run(boolean createTopics) {
        if (kafka.bootstrapServers().isEmpty()) {
            return List.of(Finding.problem(
                    KAFKA, "No broker is configured. Set KAFKA_BOOTSTRAP_SERVERS, or try `bobbin standalone`."));
        }
        int brokers;
        try {
            brokers = KafkaClients.get(kafka.admin().describeCluster().nodes()).size();
        } catch (UnsupportedVersionException e) {
            return List.of(tooOld());
        } catch (KafkaException e) {
            String cause = Finding.cause(e);
            return List.of(
                    cause.matches("No LoginModule found.*|.*Class \\S+ could not be found")
                            ? Finding.problem(
                                    KAFKA,
                                    cause + ". Put its jar in extra-jars, or in the folder that " + ExtraJars.VARIABLE
                                            + " names.")
                            : silent(cause));
        }
        Finding transactions = transactions(brokers);
        return transactions.ok() && isTooOld() ? List.of(tooOld()) : List.of(transactions, topics(createTopics));
    }

    /** Brokers do not tell their release. Reading stable offsets came with the fencing that the dispatcher needs. */
    private boolean isTooOld() {
        KafkaConsumer<byte[], byte[]> consumer = kafka.consumer(Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                topics.dispatcher() + ".check",
                "internal.throw.on.fetch.stable.offset.unsupported",
                true));
        try {
            consumer.committed(Set.of(topics.commands()), VERSION_TIMEOUT);
            return false;
        } catch (KafkaException e) {
            return e instanceof UnsupportedVersionException;
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private Finding tooOld() {
        return Finding.problem(
                KAFKA,
                kafka.bootstrapServers().orElseThrow() + " is older than Kafka 2.5, so it cannot refuse the"
                        + " transactions of a dispatcher that has been replaced, and a job could run twice. Upgrade"
                        + " the brokers, or set KAFKA_BOOTSTRAP_SERVERS to newer ones.");
    }

    Finding silent(String cause) {
        return Finding.problem(
                KAFKA,
                kafka.bootstrapServers().orElse("") + " is not available: " + cause
                        + ". Check KAFKA_BOOTSTRAP_SERVERS, the kafka.* security settings, and that a broker is up.");
    }

    private Finding transactions(int brokers) {
        // An id of its own: the dispatcher's would fence a running leader.
        KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                topics.dispatcher() + ".check-" + UUID.randomUUID(),
                ProducerConfig.MAX_BLOCK_MS_CONFIG,
                TRANSACTION_TIMEOUT_MS));
        try {
            producer.initTransactions();
            return Finding.ok(
                    KAFKA,
                    kafka.bootstrapServers().orElseThrow() + ", " + brokers + (brokers == 1 ? " broker" : " brokers"));
        } catch (KafkaException e) {
            return Finding.problem(
                    KAFKA,
                    "Transactions do not work: " + Finding.cause(e)
                            + ". The brokers' transaction.state.log.replication.factor"
                            + " and .min.isr must be at most " + brokers
                            + ", and the service needs the transactional ids that start with "
                            + topics.dispatcher() + ".");
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    private Finding topics(boolean create) {
        try {
            List<String> problems = setup.ensure(create);
            return problems.isEmpty()
                    ? Finding.ok(
                            TOPICS,
                            topics.byTenant().values().stream()
                                    .filter(own -> !own.requests().isEmpty())
                                    .map(own -> "requests on " + String.join(", ", own.requests()) + "; results on "
                                            + own.results())
                                    .collect(Collectors.joining("; ")))
                    : Finding.problem(TOPICS, String.join(" ", problems));
        } catch (KafkaException e) {
            return Finding.problem(
                    TOPICS,
                    "They cannot be read: " + Finding.cause(e)
                            + ". Check bobbin.topics.prefix and the service's Kafka rights.");
        }
    }
}
