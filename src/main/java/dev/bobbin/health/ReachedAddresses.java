package dev.bobbin.health;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.Topics;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which Hadoop this installation has reached, to tell an outage from a wrong address. The note is the metadata
 * of a consumer group's offset, which one call reads, where the ledger can take half a minute. Kafka drops it with the
 * ledger topic, or when it has not been written for {@code offsets.retention.minutes}.
 */
@Singleton
final class ReachedAddresses {
    private static final Logger LOG = Logger.getLogger(ReachedAddresses.class);
    private static final String ADDRESS_KEYS =
            "^(fs\\.defaultFS$|dfs\\.namenode\\.rpc-address|yarn\\.resourcemanager\\.(address|hostname))";
    private static final Duration REFRESH = Duration.ofHours(1);

    private final KafkaClients kafka;
    private final Topics topics;
    private Instant due = Instant.MIN;

    ReachedAddresses(KafkaClients kafka, Topics topics) {
        this.kafka = kafka;
        this.topics = topics;
    }

    boolean include(Configuration conf) {
        try {
            OffsetAndMetadata note = KafkaClients.get(kafka.admin()
                            .listConsumerGroupOffsets(topics.reached())
                            .partitionsToOffsetAndMetadata())
                    .get(topics.ledger());
            return note != null && note.metadata().equals(fingerprintOf(conf));
        } catch (KafkaException e) {
            return false;
        }
    }

    /** Call it whenever Hadoop has answered. It does not wait for Kafka's answer. */
    synchronized void note(Configuration conf) {
        if (Instant.now().isAfter(due)) {
            due = Instant.now().plus(REFRESH);
            var unused = kafka.admin()
                    .alterConsumerGroupOffsets(
                            topics.reached(), Map.of(topics.ledger(), new OffsetAndMetadata(0, fingerprintOf(conf))))
                    .all()
                    .whenComplete((done, failure) -> noted(failure));
        }
    }

    private synchronized void noted(@Nullable Throwable failure) {
        if (failure != null) {
            LOG.debugf(failure, "Could not write to the group %s", topics.reached());
            due = Instant.now().plusSeconds(10);
        }
    }

    private static String fingerprintOf(Configuration conf) {
        String addresses = new TreeMap<>(conf.getValByRegex(ADDRESS_KEYS)).toString();
        return "1:" + Hashing.sha256().hashString(addresses, UTF_8);
    }
}
