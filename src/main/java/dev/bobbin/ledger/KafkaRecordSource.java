package dev.bobbin.ledger;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.records.Format;
import dev.bobbin.ledger.records.RecordSource;
import dev.bobbin.ledger.records.StoredRecord;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Fetches records from the ledger topic by their offsets, and keeps the latest few megabytes. */
@Singleton
final class KafkaRecordSource implements RecordSource {
    private static final int CACHE_BYTES = 8 << 20;
    private static final int BYTES_OF_AN_ENTRY = 150;
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofMillis(100);

    private final KafkaClients kafka;
    private final TopicPartition ledger;
    private final Cache<Long, StoredRecord> recent = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(CACHE_BYTES)
            .<Long, StoredRecord>weigher((offset, record) -> BYTES_OF_AN_ENTRY + record.json().length)
            .build();
    // Fair, so that readers of many jobs take turns with the dispatcher.
    private final Lock turn = new ReentrantLock(true);
    private @Nullable KafkaConsumer<byte[], byte[]> consumer;

    KafkaRecordSource(KafkaClients kafka, Topics topics) {
        this.kafka = kafka;
        this.ledger = topics.ledger();
    }

    @Override
    public void offer(StoredRecord record) {
        recent.put(record.offset(), record);
    }

    @Override
    public Optional<StoredRecord> at(long offset) {
        StoredRecord cached = recent.getIfPresent(offset);
        if (cached != null) {
            return Optional.of(cached);
        }
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        try {
            if (!turn.tryLock(TIMEOUT.toNanos(), TimeUnit.NANOSECONDS)) {
                throw timedOut(offset);
            }
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
        try {
            return Optional.ofNullable(recent.getIfPresent(offset)).or(() -> fetch(offset, deadline));
        } finally {
            turn.unlock();
        }
    }

    /** Its neighbours come with it, and a listing or a replay asks for those next. */
    private Optional<StoredRecord> fetch(long offset, long deadline) {
        KafkaConsumer<byte[], byte[]> reader = reader();
        reader.seek(ledger, offset);
        Optional<StoredRecord> found = Optional.empty();
        while (reader.position(ledger, TIMEOUT) <= offset) {
            if (System.nanoTime() - deadline > 0) {
                throw timedOut(offset);
            }
            for (ConsumerRecord<byte[], byte[]> record : reader.poll(POLL)) {
                OptionalInt version = record.value() == null ? OptionalInt.empty() : Format.versionOf(record);
                if (version.isPresent()) {
                    StoredRecord stored = new StoredRecord(record.offset(), version.getAsInt(), record.value());
                    offer(stored);
                    found = record.offset() == offset ? Optional.of(stored) : found;
                }
            }
        }
        return found;
    }

    private KafkaConsumer<byte[], byte[]> reader() {
        if (consumer == null) {
            consumer = kafka.consumer(Map.of(
                    ConsumerConfig.CLIENT_ID_CONFIG,
                    "bobbin-ledger-lookup",
                    // Only the offsets of committed records are asked for.
                    ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                    "read_uncommitted",
                    ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                    "none",
                    ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                    256 << 10,
                    // The consumer fetches ahead, and the next lookup would wait behind that at the end of the log.
                    ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                    0));
            consumer.assign(List.of(ledger));
        }
        return consumer;
    }

    private TimeoutException timedOut(long offset) {
        return new TimeoutException("Offset " + offset + " of " + ledger.topic() + " was not read in " + TIMEOUT);
    }

    @PreDestroy
    void close() {
        if (turn.tryLock()) {
            try {
                Optional.ofNullable(consumer).ifPresent(open -> open.close(CloseOptions.timeout(Duration.ZERO)));
            } finally {
                turn.unlock();
            }
        }
    }
}
