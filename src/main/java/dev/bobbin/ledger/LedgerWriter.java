package dev.bobbin.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.mail.Letter;
import dev.bobbin.ledger.mail.Outbox;
import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.ledger.records.Format;
import dev.bobbin.ledger.records.LedgerRecord;
import dev.bobbin.ledger.records.StoredRecord;
import dev.bobbin.model.Json;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/**
 * The one writer of the ledger. Opening it fences every earlier writer, and each transaction carries the consumer
 * group's generation, so a replica that has lost the commands partition cannot commit. After any exception the outcome
 * is unknown: close it and start over.
 */
public final class LedgerWriter implements AutoCloseable {
    private static final Duration CATCH_UP_TIMEOUT = Duration.ofMinutes(1);
    private static final int TIMEOUT_MS = 30_000;
    private static final int BUFFER_BYTES = 12 << 20;
    /** Of finished jobs' records, which save a fetch if they are still at hand when the transaction has committed. */
    private static final int KEPT_BYTES = 2 << 20;

    private final KafkaProducer<byte[], byte[]> producer;
    private final Topics topics;
    private final Outbox outbox;
    private final LedgerView view;
    private final Supplier<ConsumerGroupMetadata> membership;

    public LedgerWriter(
            KafkaClients kafka,
            Topics topics,
            LedgerView view,
            Outbox outbox,
            Supplier<ConsumerGroupMetadata> membership) {
        this.topics = topics;
        this.outbox = outbox;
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
                ProducerConfig.BUFFER_MEMORY_CONFIG,
                BUFFER_BYTES,
                // A commit flushes at once; until then, records gather into few requests.
                ProducerConfig.LINGER_MS_CONFIG,
                50));
    }

    /** Returns once the view holds everything that any earlier writer committed. */
    public void takeOver(Instant now) throws InterruptedException {
        producer.initTransactions();
        Transaction barrier = new Transaction();
        barrier.store(new LedgerRecord(LedgerRecord.BARRIER, now));
        long offset = barrier.commit(view.checkpoint()).get(0).offset();
        if (!view.waitUntil(current -> current.position() > offset, CATCH_UP_TIMEOUT)) {
            throw new KafkaException("The ledger was not read up to offset " + offset + " in " + CATCH_UP_TIMEOUT);
        }
    }

    /** Commits ledger records, results, events and dead letters together, and shows them in the view. */
    public void commit(Decisions decisions, Checkpoint checkpoint) {
        try {
            Transaction transaction = new Transaction();
            LedgerRecord.of(decisions).forEach(transaction::store);
            outbox.write(decisions, transaction);
            transaction.store(new LedgerRecord(LedgerRecord.CHECKPOINT, checkpoint));
            view.applyOwn(transaction.commit(checkpoint));
        } catch (RuntimeException e) {
            if (Throwables.getCausalChain(e).stream().noneMatch(LedgerWriter::showsASuccessor)) {
                outbox.failed();
            }
            throw e;
        }
    }

    private static boolean showsASuccessor(Throwable cause) {
        return cause instanceof ProducerFencedException || cause instanceof CommitFailedException;
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    /** Each record is written as it comes, so that a large batch is never in memory twice. */
    private final class Transaction implements Outbox.Transaction {
        @SuppressWarnings("ArrayRecordComponent") // Never compared.
        private record Sent(LedgerRecord record, Future<RecordMetadata> sending, int bytes, byte @Nullable [] kept) {}

        private final List<Sent> sent = new ArrayList<>();
        private int keptBytes;

        Transaction() {
            producer.beginTransaction();
        }

        /** A send that fails later fails the commit. */
        @Override
        public void send(ProducerRecord<byte[], byte[]> letter) {
            var unused = KafkaClients.send(producer, letter);
        }

        @Override
        public void store(LedgerRecord record) {
            Object value = record.value();
            byte[] json = value == null ? null : Json.write(value);
            int bytes = json == null ? 0 : json.length;
            boolean keeps = value instanceof JobState job && job.status().isFinal() && keptBytes < KEPT_BYTES;
            keptBytes += keeps ? bytes : 0;
            sent.add(new Sent(
                    // The view needs only a letter's key.
                    value instanceof Letter ? new LedgerRecord(record.key(), record.key()) : record,
                    KafkaClients.send(
                            producer,
                            Format.record(topics.ledger(), record.key().getBytes(UTF_8), json)),
                    bytes,
                    keeps ? json : null));
        }

        List<LedgerView.Placed> commit(Checkpoint checkpoint) {
            producer.sendOffsetsToTransaction(
                    Map.of(topics.commands(), new OffsetAndMetadata(checkpoint.nextCommandOffset())), membership.get());
            producer.commitTransaction();
            return sent.stream()
                    .map(one -> {
                        long offset = KafkaClients.get(one.sending).offset();
                        StoredRecord stored =
                                one.kept == null ? null : new StoredRecord(offset, Format.VERSION, one.kept);
                        return new LedgerView.Placed(one.record, offset, one.bytes, stored);
                    })
                    .toList();
        }
    }
}
