package dev.bobbin.compatibility;

import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** A hosted broker's rules, which it loads by name. What it allows depends on how a topic's name starts. */
public final class StrictPolicy implements CreateTopicPolicy, AlterConfigPolicy {
    /** Segments of 50 MiB or more, and no say in leader elections. */
    static final String LARGE_SEGMENTS = "large";
    /** Nothing above Kafka's default size of a record. */
    static final String SMALL_RECORDS = "small";

    /** For every other topic. */
    private static final Set<String> ALLOWED =
            Set.of("cleanup.policy", "max.message.bytes", "retention.ms", "retention.bytes");

    @Override
    public void validate(CreateTopicPolicy.RequestMetadata request) {
        check(request.topic(), request.configs());
    }

    @Override
    public void validate(AlterConfigPolicy.RequestMetadata request) {
        check(request.resource().name(), request.configs());
    }

    private static void check(String topic, Map<String, String> settings) {
        settings.forEach((key, value) -> {
            if (!topic.startsWith("__") && !allows(topic, key, value)) {
                throw new PolicyViolationException("Not allowed here: " + key + "=" + value + ".");
            }
        });
    }

    private static boolean allows(String topic, String key, String value) {
        if (topic.startsWith(LARGE_SEGMENTS)) {
            return key.equals("segment.bytes") ? Long.parseLong(value) >= 50 << 20 : !key.startsWith("unclean");
        }
        if (topic.startsWith(SMALL_RECORDS) && key.equals("max.message.bytes")) {
            return Long.parseLong(value) <= 1 << 20;
        }
        return ALLOWED.contains(key);
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
