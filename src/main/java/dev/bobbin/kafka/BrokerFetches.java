package dev.bobbin.kafka;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.RecordBatch;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.FetchResponse;

/** One consumer's fetches from one broker, of which one at a time is under way. Bounds what each response expands to. */
final class BrokerFetches {
    private static final int BUDGET_BYTES = 4 << 20;

    private record Compressed(FetchResponseData.PartitionData partition, MemoryRecords records, long fetchOffset) {}

    private final RecordCaps caps;

    /** A request in a fetch session names only the partitions whose offset has changed. */
    private final Map<TopicPartition, Long> offsets = new HashMap<>();

    /** Newer brokers answer with a topic's id alone. */
    private final Map<Uuid, String> topicNames = new HashMap<>();

    private int turn;

    BrokerFetches(RecordCaps caps) {
        this.caps = caps;
    }

    void sent(FetchRequest.Builder request) {
        request.fetchData().forEach((partition, wanted) -> {
            offsets.put(partition, wanted.fetchOffset);
            topicNames.put(wanted.topicId, partition.topic());
        });
    }

    /** Replaces the records of each partition that has a compressed batch, and leaves the others as they are. */
    void received(FetchResponse response) {
        List<Compressed> compressed = new ArrayList<>();
        for (FetchResponseData.FetchableTopicResponse topic : response.data().responses()) {
            String name = topic.topic().isEmpty() ? topicNames.get(topic.topicId()) : topic.topic();
            for (FetchResponseData.PartitionData partition : topic.partitions()) {
                if (partition.records() instanceof MemoryRecords records && hasCompressedBatch(records)) {
                    // The consumer itself refuses a partition that it did not ask for.
                    Long offset = offsets.get(new TopicPartition(name, partition.partitionIndex()));
                    if (offset != null) {
                        compressed.add(new Compressed(partition, records, offset));
                    }
                }
            }
        }
        if (compressed.isEmpty()) {
            return;
        }
        // The partitions take turns at being first, or one with a backlog would take every budget.
        Collections.rotate(compressed, turn++);
        Supplier<List<MemoryRecords>> expanded = Suppliers.memoize(() -> expand(compressed));
        for (int i = 0; i < compressed.size(); i++) {
            int index = i;
            compressed
                    .get(i)
                    .partition()
                    .setRecords(new DeferredRecords(() -> expanded.get().get(index)));
        }
    }

    private List<MemoryRecords> expand(List<Compressed> partitions) {
        Expansion expansion = new Expansion(caps, BUDGET_BYTES);
        return partitions.stream()
                .map(partition -> expansion.expand(partition.records(), partition.fetchOffset()))
                .toList();
    }

    private static boolean hasCompressedBatch(MemoryRecords records) {
        try {
            for (RecordBatch batch : records.batches()) {
                if (batch.isCompressed()) {
                    return true;
                }
            }
            return false;
        } catch (KafkaException damaged) {
            // The consumer stops at the same place, and reports it.
            return false;
        }
    }
}
