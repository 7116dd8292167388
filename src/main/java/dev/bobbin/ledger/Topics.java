package dev.bobbin.ledger;

import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** The names of everything that one installation keeps in Kafka. */
@Singleton
public final class Topics {
    /** The limit on a record in the topics that carry whole requests. */
    static final int MAX_RECORD_BYTES = 8 * 1024 * 1024;

    private final String prefix;
    private final List<String> requests;

    public Topics(TopicSettings settings) {
        prefix = settings.prefix();
        requests = Stream.concat(Stream.of(prefix + ".requests"), settings.moreRequests().orElse(List.of()).stream())
                .distinct()
                .toList();
    }

    public List<String> requests() {
        return requests;
    }

    public String results() {
        return prefix + ".results";
    }

    public String events() {
        return prefix + ".events";
    }

    public String deadLetter() {
        return prefix + ".dead-letter";
    }

    public TopicPartition commands() {
        return new TopicPartition(prefix + ".commands", 0);
    }

    public TopicPartition ledger() {
        return new TopicPartition(prefix + ".ledger", 0);
    }

    /** The dispatchers' consumer group, and their transactional id. */
    public String dispatcher() {
        return prefix + ".dispatcher";
    }
}
