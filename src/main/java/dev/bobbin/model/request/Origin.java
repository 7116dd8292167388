package dev.bobbin.model.request;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.bobbin.model.result.Verdict;
import org.jspecify.annotations.Nullable;

/** Where a request came from. It makes redelivery harmless, and names a job that has no {@code requestId}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "via")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Origin.Kafka.class, name = "kafka"),
    @JsonSubTypes.Type(value = Origin.Rest.class, name = "rest")
})
public sealed interface Origin {
    /** Equal for two deliveries of one request, and for nothing else. */
    String seed();

    /** Who sent it: a token's name, an OIDC subject or a request topic. Null for a REST call without authentication. */
    @Nullable
    String sender();

    /**
     * A record of a request topic.
     *
     * @param topicId differs once a topic is deleted and created again
     * @param timestamp negative when the record has none
     * @param follows the offset of a record that was sent along with this one and must arrive first, or -1
     */
    record Kafka(String topic, String topicId, int partition, long offset, long timestamp, long follows)
            implements Origin {
        @Override
        public String seed() {
            return partitionKey() + "/" + offset + "/" + timestamp;
        }

        @Override
        public String sender() {
            return topic;
        }

        public String partitionKey() {
            return topicId + "/" + partition;
        }
    }

    /** A REST call, which waits for the {@link Verdict} with its id. */
    record Rest(String callId, @Nullable String sender) implements Origin {
        public Rest(String callId) {
            this(callId, null);
        }

        @Override
        public String seed() {
            return callId;
        }
    }
}
