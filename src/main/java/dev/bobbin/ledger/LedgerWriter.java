package dev.bobbin.ledger;

import static java.util.Objects.requireNonNull;

import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.mail.Outbox;
import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.ledger.records.Format;
import dev.bobbin.model.state.Decisions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;

/**
 * The one writer of the ledger. Opening it fences every earlier writer, and each transaction carries the consumer
 * group's generation, so a replica that has lost the commands partition cannot commit. After any exception the outcome
 * is unknown: close it and start over.
 */
public final class LedgerWriter implements AutoCloseable {
    private static final Duration CATCH_UP_TIMEOUT = Duration.ofMinutes(1);
    private static final int TIMEOUT_MS = 30_000;

    private final KafkaProducer<byte[], byte[]> producer;
    private final Topics topics;
    private final Outbox outbox;
    private final LedgerView view;
    private final Supplier<ConsumerGroupMetadata> membership;

    public LedgerWriter(
            KafkaClients kafka, Topics topics, LedgerView view, Supplier<ConsumerGroupMetadata> membership) {
        this.topics = topics;
        this.outbox = new Outbox(topics);
        this.view = view;
        this.membership = membership;
        this.producer = kafka.producer(Map.of(
                ProducerConfig.CLIENT_ID_CONFIG,
                "bobbin-dispatcher",
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                topics.dispatcher(),
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                TIMEOUT_MS,
                ProducerConfig.MAX_BLOCK_MS_CONFIG,
                TIMEOUT_MS,
                // A commit flushes at once; until then, records gather into few requests.
                ProducerConfig.LINGER_MS_CONFIG,
                50));
    }

    /** Returns once the view holds everything that any earlier writer committed. */
    public void takeOver(Instant now) throws InterruptedException {
        producer.initTransactions();
        long barrier = transact(List.of(Entry.Written.of(new Entry.Barrier(now))), new Decisions(), view.checkpoint());
        if (!view.waitUntil(current -> current.position() > barrier, CATCH_UP_TIMEOUT)) {
            throw new KafkaException("The ledger was not read up to offset " + barrier + " in " + CATCH_UP_TIMEOUT);
        }
    }

    /** Commits ledger records, results, events and dead letters together, and shows them in the view. */
    public void commit(Decisions decisions, Checkpoint checkpoint) {
        List<Entry.Written> entries =
                Entry.of(decisions, checkpoint).stream().map(Entry.Written::of).toList();
        view.applyOwn(entries, transact(entries, decisions, checkpoint));
    }

    private long transact(List<Entry.Written> entries, Decisions decisions, Checkpoint checkpoint) {
        producer.beginTransaction();
        Future<RecordMetadata> last = null;
        for (Entry.Written written : entries) {
            last = producer.send(Format.record(topics.ledger(), written.entry().key(), written.json()));
        }
        // A failed send fails the commit.
        outbox.forEachRecord(decisions, record -> {
            var unused = producer.send(record);
        });
        producer.sendOffsetsToTransaction(
                Map.of(topics.commands(), new OffsetAndMetadata(checkpoint.nextCommandOffset())), membership.get());
        producer.commitTransaction();
        return KafkaClients.get(requireNonNull(last)).offset();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
