package dev.bobbin.ledger.mail;

import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.records.LedgerRecord;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Sends a transaction's letters. One topic that refuses writes would fail every tenant's transaction, so letters for a
 * topic that is in doubt go into the ledger instead, and move on from there, in order, once it has taken a trial write.
 */
public final class Outbox {
    static final int MAX_DELIVERED_AT_ONCE = 2_000;
    static final long MAX_BYTES_AT_ONCE = 2 << 20;

    /** The transaction that is being written. */
    public interface Transaction {
        void send(ProducerRecord<byte[], byte[]> letter);

        void store(LedgerRecord record);
    }

    private final Topics topics;
    private final HeldLetters held;
    private final TopicTrust trust;
    private final Set<Mailbox> written = new HashSet<>();
    // A topic can regain trust in the middle of a transaction, and its later letters must not overtake.
    private final Set<Mailbox> holding = new HashSet<>();

    public Outbox(Topics topics, HeldLetters held, TopicTrust trust) {
        this.topics = topics;
        this.held = held;
        this.trust = trust;
    }

    /** Whether held letters can go out now, or replies have. */
    public boolean hasDeliveries() {
        return held.counts().keySet().stream().anyMatch(trust::isProven)
                || !held.replies().spentKeys().isEmpty();
    }

    public void write(Decisions decisions, Transaction transaction) {
        written.clear();
        holding.clear();
        for (Mailbox mailbox : held.counts().keySet()) {
            if (trust.isProven(mailbox)) {
                for (HeldLetters.Held waiting : held.oldest(mailbox, MAX_DELIVERED_AT_ONCE, MAX_BYTES_AT_ONCE)) {
                    send(mailbox, waiting.letter(), transaction);
                    transaction.store(new LedgerRecord(waiting.key(), null));
                }
            }
        }
        for (JobState job : decisions.results()) {
            Mailbox mailbox = new Mailbox(job.id().tenant(), Mailbox.Kind.RESULTS);
            post(mailbox, Letter.about(job, List.of(), job.submission().headers()), transaction);
        }
        for (Decisions.Event event : decisions.events()) {
            Mailbox mailbox = new Mailbox(event.job().id().tenant(), Mailbox.Kind.EVENTS);
            // Progress would pile up at one letter a second, and is stale by the time that it could be read.
            if (!event.onlyProgress() || isOpen(mailbox)) {
                post(mailbox, Letter.about(event.job(), event.waits(), event.headers()), transaction);
            }
        }
        for (Decisions.DeadLetter dead : decisions.deadLetters()) {
            post(new Mailbox(dead.command().tenant(), Mailbox.Kind.DEAD_LETTERS), Letter.of(dead), transaction);
        }
        for (Decisions.Reply reply : decisions.replies()) {
            transaction.store(new LedgerRecord(HeldReply.newKey(reply, Instant.now()), Letter.of(reply)));
        }
        held.replies().spentKeys().forEach(key -> transaction.store(new LedgerRecord(key, null)));
    }

    /** Kafka does not always say which topic failed a transaction, so each that it wrote to must prove itself. */
    public void failed() {
        written.forEach(trust::doubt);
    }

    private void post(Mailbox mailbox, Letter letter, Transaction transaction) {
        if (isOpen(mailbox)) {
            send(mailbox, letter, transaction);
        } else {
            transaction.store(new LedgerRecord(mailbox.newKey(), letter));
            holding.add(mailbox);
        }
    }

    /** A guessed topic could be another team's, so a tenant that this replica does not know has none open. */
    private boolean isOpen(Mailbox mailbox) {
        return !holding.contains(mailbox)
                && !trust.isInDoubt(mailbox)
                && !held.hasAny(mailbox)
                && mailbox.topicIn(topics).isPresent();
    }

    private void send(Mailbox mailbox, Letter letter, Transaction transaction) {
        written.add(mailbox);
        transaction.send(letter.to(mailbox.topicIn(topics).orElseThrow()));
    }
}
