package dev.bobbin.kafka;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Config;

/** How long a request topic keeps its records. A request that Kafka drops during an outage gets no result at all. */
final class RequestRetention {
    /** For the topics that Bobbin creates, in place of the broker's defaults. */
    static final Map<String, String> SETTINGS = Map.of(
            CLEANUP_POLICY_CONFIG, "delete",
            RETENTION_BYTES_CONFIG, "-1",
            RETENTION_MS_CONFIG, String.valueOf(Duration.ofDays(30).toMillis()));

    /** Kafka's own default. */
    private static final Duration LEAST = Duration.ofDays(7);

    private RequestRetention() {}

    static Optional<String> risk(String topic, Config config) {
        Map<String, String> risky = new TreeMap<>();
        SETTINGS.forEach((key, wanted) -> {
            String actual = config.get(key).value();
            if (key.equals(RETENTION_MS_CONFIG) ? isShort(Long.parseLong(actual)) : !actual.equals(wanted)) {
                risky.put(key, actual);
            }
        });
        return risky.isEmpty()
                ? Optional.empty()
                : Optional.of("The topic " + topic + " has " + risky + ", so Kafka may drop requests that wait there"
                        + " during an outage or a backlog. Set " + new TreeMap<>(SETTINGS) + " on it.");
    }

    private static boolean isShort(long millis) {
        return millis >= 0 && millis < LEAST.toMillis();
    }
}
