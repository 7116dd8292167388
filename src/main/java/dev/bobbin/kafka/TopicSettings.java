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

    /** The request topics whose writers may change templates; by default all without authentication, and none with it. */
    Optional<List<String>> editor();

    /** The request topics whose writers may start and end maintenance, and may change templates too. */
    Optional<List<String>> admin();

    /** For topics that Bobbin creates; by default 3, or the number of brokers if that is less. */
    OptionalInt replicationFactor();

    default boolean isAdmin(String topic) {
        return admin().filter(names -> includes(names, topic)).isPresent();
    }

    default boolean isEditor(String topic, boolean hasAuthentication) {
        return isAdmin(topic) || editor().map(names -> includes(names, topic)).orElse(!hasAuthentication);
    }

    private static boolean includes(List<String> names, String topic) {
        return names.stream().map(String::strip).anyMatch(topic::equals);
    }
}
