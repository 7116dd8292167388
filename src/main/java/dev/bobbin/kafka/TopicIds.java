package dev.bobbin.kafka;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** Tells a topic from an earlier one of the same name, also on brokers that give topics no id. */
public final class TopicIds {
    /** What {@link KafkaClients#topicId} says of every topic on such a broker. Release 0.1.0 took it for an id. */
    public static final String NONE = "0".repeat(32);

    private final KafkaClients kafka;

    public TopicIds(KafkaClients kafka) {
        this.kafka = kafka;
    }

    public String fromBroker(TopicPartition partition) {
        return kafka.topicId(partition.topic());
    }

    /** Where the partition starts now. One that a new topic lacks counts as empty. */
    public LogStart startOf(TopicPartition partition) {
        String topic = partition.topic();
        int partitions = requireNonNull(KafkaClients.get(
                                kafka.admin().describeTopics(List.of(topic)).allTopicNames())
                        .get(topic))
                .partitions()
                .size();
        if (partition.partition() >= partitions) {
            return new LogStart(topic, 0, 0, -1);
        }
        ListOffsetsResultInfo first = find(partition, OffsetSpec.forTimestamp(0));
        return first.offset() >= 0
                ? new LogStart(topic, 0, first.offset(), first.timestamp())
                : new LogStart(topic, 0, find(partition, OffsetSpec.earliest()).offset(), -1);
    }

    /** Whether the partition is still the one that had this id, and that was read up to {@code nextOffset}. */
    public boolean isStill(TopicPartition partition, String id, long nextOffset) {
        if (id.equals(NONE)) {
            return find(partition, OffsetSpec.latest()).offset() >= nextOffset;
        }
        return LogStart.parse(id)
                .map(known -> known.isSameLogAs(startOf(partition)))
                .orElseGet(() -> fromBroker(partition).equals(id));
    }

    private ListOffsetsResultInfo find(TopicPartition partition, OffsetSpec spec) {
        return KafkaClients.get(
                kafka.admin().listOffsets(Map.of(partition, spec)).partitionResult(partition));
    }
}
