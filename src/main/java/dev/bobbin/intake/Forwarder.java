package dev.bobbin.intake;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.ledger.LedgerView;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.state.Limits;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;

/** Hands one tenant's records to the dispatcher, in order. */
final class Forwarder {
    private static final Logger LOG = Logger.getLogger(Forwarder.class);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(500);
    private static final Duration IDLE_WAIT = Duration.ofSeconds(1);
    private static final Duration RECHECK = Duration.ofMillis(200);
    /** It must reach even a throttled broker within one delivery timeout. */
    private static final long GROUP_BYTES = 1 << 20;

    private static final long READ_AHEAD_BYTES = 4 << 20;

    /** Records as one poll gave them. Its offsets are committed when it is acknowledged. */
    record Batch(ConsumerRecords<byte[], byte[]> records, Runnable acknowledgement) {}

    /** A tenant's request topics. */
    interface Inflow {
        Optional<Batch> next(Duration wait) throws InterruptedException;
    }

    private final String tenant;
    private final Inflow inflow;
    private final Function<TopicPartition, String> topicIds;
    private final ToLongFunction<List<Envelope>> commands;
    private final LedgerView view;
    private final BackPressure backPressure;
    private final Deque<Arrival> line = new ArrayDeque<>();
    private long lineBytes;

    /** {@code commands} returns the last offset once all are durable. It and {@code topicIds} may throw a {@link KafkaException}. */
    Forwarder(
            String tenant,
            Inflow inflow,
            Function<TopicPartition, String> topicIds,
            ToLongFunction<List<Envelope>> commands,
            LedgerView view,
            Limits limits) {
        this.tenant = tenant;
        this.inflow = inflow;
        this.topicIds = topicIds;
        this.commands = commands;
        this.view = view;
        this.backPressure = new BackPressure(tenant, view, limits);
    }

    /** Forwards one group of records, or waits a moment for records or for room. */
    void step() throws InterruptedException {
        if (line.isEmpty()) {
            read(IDLE_WAIT);
        }
        long position = view.position();
        int room = backPressure.room(line);
        if (room > 0) {
            forward(room);
        } else if (!line.isEmpty()
                && !(line.size() < BackPressure.REACH && lineBytes < READ_AHEAD_BYTES && read(Duration.ZERO))) {
            view.waitUntil(current -> current.position() > position, RECHECK);
        }
    }

    private boolean read(Duration wait) throws InterruptedException {
        Optional<Batch> batch = inflow.next(wait);
        if (batch.isEmpty()) {
            return false;
        }
        Map<TopicPartition, String> ids = new HashMap<>();
        int left = batch.get().records().count();
        for (ConsumerRecord<byte[], byte[]> record : batch.get().records()) {
            TopicPartition partition = new TopicPartition(record.topic(), record.partition());
            if (!ids.containsKey(partition)) {
                ids.put(partition, untilDone(() -> topicIds.apply(partition)));
            }
            Arrival arrival = new Arrival(
                    record,
                    requireNonNull(ids.get(partition)),
                    --left == 0 ? batch.get().acknowledgement() : () -> {});
            line.add(arrival);
            lineBytes += arrival.bytes();
        }
        return true;
    }

    private void forward(int room) throws InterruptedException {
        List<Arrival> group = new ArrayList<>();
        List<Envelope> envelopes = new ArrayList<>();
        Map<String, Long> lastOffsets = new HashMap<>();
        long bytes = 0;
        while (group.size() < room && bytes < GROUP_BYTES) {
            Arrival arrival = line.remove();
            long before = requireNonNullElse(
                    lastOffsets.put(
                            arrival.origin().partitionKey(), arrival.origin().offset()),
                    -1L);
            group.add(arrival);
            // After a rebalance the same records can come again.
            envelopes.add(arrival.sealed(tenant, before < arrival.origin().offset() ? before : -1));
            bytes += arrival.bytes();
        }
        lineBytes -= bytes;
        backPressure.forwarded(untilDone(() -> commands.applyAsLong(envelopes)), group, bytes);
        group.forEach(Arrival::acknowledge);
    }

    static <T> T untilDone(Supplier<T> call) throws InterruptedException {
        for (boolean first = true; ; first = false) {
            try {
                return call.get();
            } catch (KafkaException e) {
                if (first && !Thread.currentThread().isInterrupted()) {
                    LOG.warnf("Requests wait in their topic until Kafka answers: %s", e);
                }
                Thread.sleep(RETRY_PAUSE.toMillis());
            }
        }
    }
}
