package dev.bobbin.kafka;

import io.smallrye.config.ConfigMapping;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The names and the replication of Bobbin's topics. */
@ConfigMapping(prefix = "bobbin.topics")
public interface TopicSettings {
    String prefix();

    /** Request topics besides {@code PREFIX.requests}. */
    Optional<List<String>> moreRequests();

    /** The default tenant's reply topics, where {@code *} stands for any characters. */
    Optional<List<String>> replyAllowed();

    /** The request topics whose writers may start and end maintenance. */
    Optional<List<String>> admin();

    /** For topics that Bobbin creates; by default 3, or the number of brokers if that is less. */
    OptionalInt replicationFactor();
}
