package dev.bobbin.ledger;

import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.Topics;
import dev.bobbin.threads.RestartingLoop;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Keeps this replica's {@link LedgerView} up to date, for REST and as a warm standby. */
@Singleton
public final class LedgerReader {
    private static final Duration POLL = Duration.ofMillis(500);
    private static final int END_OFFSET_TIMEOUT_MS = 3_000;

    private final KafkaClients kafka;
    private final TopicPartition ledger;
    private final LedgerView view;
    private final RestartingLoop loop = new RestartingLoop("bobbin-ledger", this::read);
    private volatile boolean loaded;

    public LedgerReader(KafkaClients kafka, Topics topics, LedgerView view) {
        this.kafka = kafka;
        this.ledger = topics.ledger();
        this.view = view;
    }

    public RestartingLoop loop() {
        return loop;
    }

    /** Whether the view holds all that was committed before this replica started. */
    public boolean isLoaded() {
        return loaded;
    }

    public void awaitLoaded() throws InterruptedException {
        while (!loaded) {
            Thread.sleep(20);
        }
    }

    /** Waits until the view shows all that is committed now, and says whether it did in time. */
    public boolean catchUp(Duration timeout) throws InterruptedException {
        long end = committedEnd();
        return view.waitUntil(current -> current.position() >= end, timeout);
    }

    private long committedEnd() {
        ListOffsetsOptions options =
                new ListOffsetsOptions(IsolationLevel.READ_COMMITTED).timeoutMs(END_OFFSET_TIMEOUT_MS);
        return KafkaClients.get(kafka.admin()
                        .listOffsets(Map.of(ledger, OffsetSpec.latest()), options)
                        .partitionResult(ledger))
                .offset();
    }

    private void read() {
        long endAtStart = committedEnd();
        KafkaConsumer<byte[], byte[]> consumer =
                kafka.consumer(Map.of(ConsumerConfig.CLIENT_ID_CONFIG, "bobbin-ledger"));
        try {
            consumer.assign(List.of(ledger));
            consumer.seek(ledger, view.position());
            while (loop.isRunning()) {
                loaded = loaded || view.position() >= endAtStart;
                consumer.poll(POLL).forEach(view::applyRead);
                // Also passes the transaction markers and aborted records that a poll does not return.
                view.advanceTo(consumer.position(ledger));
            }
        } finally {
            Thread.interrupted();
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
