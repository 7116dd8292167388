package dev.bobbin.kafka;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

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

    /** The broker's id, or else that of where the partition starts now. */
    public String of(TopicPartition partition) {
        String id = fromBroker(partition);
        return id.equals(NONE) ? startOf(partition).id() : id;
    }

    /** Empty if there is no such topic. */
    public Map<TopicPartition, String> ofEachPartition(String topic) {
        try {
            return IntStream.range(0, partitionsOf(topic))
                    .mapToObj(partition -> new TopicPartition(topic, partition))
                    .collect(Collectors.toMap(partition -> partition, this::of));
        } catch (UnknownTopicOrPartitionException e) {
            return Map.of();
        }
    }

    /** Where the partition starts now. One that a new topic lacks counts as empty. */
    public LogStart startOf(TopicPartition partition) {
        String topic = partition.topic();
        if (partition.partition() >= partitionsOf(topic)) {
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

    private int partitionsOf(String topic) {
        return requireNonNull(KafkaClients.get(
                                kafka.admin().describeTopics(List.of(topic)).allTopicNames())
                        .get(topic))
                .partitions()
                .size();
    }

    private ListOffsetsResultInfo find(TopicPartition partition, OffsetSpec spec) {
        return KafkaClients.get(
                kafka.admin().listOffsets(Map.of(partition, spec)).partitionResult(partition));
    }
}
