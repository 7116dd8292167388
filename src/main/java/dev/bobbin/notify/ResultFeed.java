package dev.bobbin.notify;

import dev.bobbin.kafka.KafkaClients;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;

/** One webhook's membership of its consumer group. It commits an offset only when no result before it is still to be posted. */
final class ResultFeed implements ConsumerRebalanceListener, AutoCloseable {
    private static final int POLL_RECORDS = 50;
    private static final int FETCH_BYTES = 1 << 20;
    private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(2);

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final PendingPosts pending;
    private final Instant start;
    private final Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();

    /** A partition for which the group has no offset is read from {@code start}. */
    ResultFeed(KafkaClients kafka, String group, Duration sessionTimeout, PendingPosts pending, Instant start) {
        this.pending = pending;
        this.start = start;
        this.consumer = kafka.consumer(Map.of(
                ConsumerConfig.CLIENT_ID_CONFIG,
                group,
                ConsumerConfig.GROUP_ID_CONFIG,
                group,
                ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
                CooperativeStickyAssignor.class.getName(),
                ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                (int) sessionTimeout.toMillis(),
                ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                (int) sessionTimeout.toMillis() / 6,
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                POLL_RECORDS,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                FETCH_BYTES / 4,
                ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
                FETCH_BYTES));
    }

    void subscribe(List<String> topics) {
        consumer.subscribe(topics, this);
    }

    /** The caller adds those that it wants to the pending posts, before it calls {@link #commit}. */
    ConsumerRecords<byte[], byte[]> poll(Duration wait) {
        if (pending.isFull()) {
            consumer.pause(consumer.assignment());
        } else {
            consumer.resume(consumer.paused());
        }
        return consumer.poll(wait);
    }

    /** Whether it has joined its group, even if other replicas hold all the partitions. */
    boolean isReading() {
        return consumer.groupMetadata().generationId() >= 0;
    }

    void commit() {
        Map<TopicPartition, OffsetAndMetadata> moved = new HashMap<>();
        for (TopicPartition partition : consumer.assignment()) {
            OffsetAndMetadata next = new OffsetAndMetadata(
                    pending.firstOffsetIn(partition).orElseGet(() -> consumer.position(partition)));
            if (!next.equals(committed.get(partition))) {
                moved.put(partition, next);
            }
        }
        try {
            if (!moved.isEmpty()) {
                consumer.commitSync(moved);
                committed.putAll(moved);
            }
        } catch (RebalanceInProgressException e) {
            // The next poll completes it, and the next commit makes up for this one.
        }
    }

    /** Otherwise a new webhook would be sent the topic's whole history, or miss what ended while it was joining. */
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> known = consumer.committed(Set.copyOf(partitions));
        Map<TopicPartition, Long> times = new HashMap<>();
        partitions.stream()
                .filter(partition -> known.get(partition) == null)
                .forEach(partition -> times.put(partition, start.toEpochMilli()));
        // The ends come first, so that a result which arrives between the two calls is not passed over.
        Map<TopicPartition, Long> offsets = new HashMap<>(consumer.endOffsets(times.keySet()));
        consumer.offsetsForTimes(times).forEach((partition, first) -> {
            if (first != null) {
                offsets.put(partition, first.offset());
            }
        });
        offsets.forEach(consumer::seek);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        pending.forget(partitions);
        partitions.forEach(committed::remove);
    }

    @Override
    public void close() {
        // Leaving the group lets another replica go on at once.
        Thread.interrupted();
        consumer.close(CloseOptions.timeout(LEAVE_TIMEOUT));
    }
}
