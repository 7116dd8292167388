package dev.bobbin.intake;

import dev.bobbin.kafka.TopicIds;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads a topic from its start when it has been deleted and made again. A consumer that was paused meanwhile keeps its
 * position, and would pass over as many of the new requests as the old topic had.
 */
final class RewindingInflow implements Forwarder.Inflow {
    /** No topic is made again and filled while a batch is held for less than this. */
    private static final Duration BRIEFLY = Duration.ofMillis(200);

    private final Forwarder.Inflow channel;
    private final TopicIds ids;
    private final Consumer<TopicPartition> rewind;
    private final Map<TopicPartition, String> known = new HashMap<>();
    /** The last offset dropped. Batches that were polled before the rewind go on from there, and the first after it does not. */
    private final Map<TopicPartition, Long> rewinding = new HashMap<>();

    RewindingInflow(Forwarder.Inflow channel, TopicIds ids, Consumer<TopicPartition> rewind) {
        this.channel = channel;
        this.ids = ids;
        this.rewind = rewind;
    }

    /** Call it before the channel opens. */
    void watch(List<String> topics) throws InterruptedException {
        for (String topic : topics) {
            known.putAll(Forwarder.untilDone(() -> ids.ofEachPartition(topic)));
        }
    }

    @Override
    public Optional<Forwarder.Batch> next(Duration wait) throws InterruptedException {
        Optional<Forwarder.Batch> polled = channel.next(wait);
        if (polled.isEmpty()) {
            return polled;
        }
        ConsumerRecords<byte[], byte[]> records = polled.get().records();
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> kept = new HashMap<>();
        Map<TopicPartition, String> readFrom = new HashMap<>();
        for (TopicPartition partition : records.partitions()) {
            String id = Forwarder.untilDone(() -> noteId(partition));
            if (isInPlace(partition, records.records(partition))) {
                kept.put(partition, records.records(partition));
                readFrom.put(partition, id);
            }
        }
        boolean whole = kept.size() == records.partitions().size();
        long read = System.nanoTime();
        return Optional.of(new Forwarder.Batch(whole ? records : new ConsumerRecords<>(kept, Map.of()), () -> {
            // An offset that is committed for the new topic would make its next reader skip requests too.
            if (whole && (System.nanoTime() - read < BRIEFLY.toNanos() || areStill(readFrom))) {
                polled.get().acknowledgement().run();
            }
        }));
    }

    private String noteId(TopicPartition partition) {
        String now = ids.of(partition);
        String before = known.get(partition);
        if (before != null && !before.equals(now) && !ids.isStill(partition, before, 0)) {
            rewinding.put(partition, -1L);
        }
        known.put(partition, now);
        return now;
    }

    private boolean isInPlace(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records) {
        Long dropped = rewinding.remove(partition);
        if (dropped == null || records.get(0).offset() <= dropped) {
            return true;
        }
        rewinding.put(partition, records.get(records.size() - 1).offset());
        rewind.accept(partition);
        return false;
    }

    private boolean areStill(Map<TopicPartition, String> readFrom) {
        try {
            return readFrom.entrySet().stream().allMatch(was -> ids.isStill(was.getKey(), was.getValue(), 0));
        } catch (KafkaException e) {
            // A later batch commits past this one, and the ledger's marks make reading it again harmless.
            return false;
        }
    }
}
