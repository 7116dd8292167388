package dev.bobbin.health;

import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.TopicSetup;
import dev.bobbin.kafka.Topics;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;

/** Checks the brokers, the topics, and that transactions work. */
@Singleton
final class KafkaChecks {
    static final String KAFKA = "Kafka";

    private static final String TOPICS = "Kafka topics";
    private static final int TRANSACTION_TIMEOUT_MS = 12_000;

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
        } catch (KafkaException e) {
            return List.of(silent(Finding.cause(e)));
        }
        return List.of(transactions(brokers), topics(createTopics));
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
