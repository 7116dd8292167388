package dev.bobbin.dispatch;

import com.google.common.collect.Comparators;
import dev.bobbin.decide.Decider;
import dev.bobbin.ledger.LedgerWriter;
import dev.bobbin.ledger.mail.Outbox;
import dev.bobbin.ledger.mail.ReplyCourier;
import dev.bobbin.ledger.mail.TrialWrites;
import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.Observation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/** One replica's unbroken turn as the dispatcher: decide, commit, act. Nothing in it outlives a failed commit. */
final class Term implements AutoCloseable {
    private final LedgerWriter writer;
    private final Decider decider;
    private final Function<Envelope, Command> admission;
    private final Effects effects;
    private final DataWatcher data;
    private final Outbox outbox;
    private final TrialWrites trials;
    private final ReplyCourier replies;
    private final List<CommitListener> listeners;
    private Checkpoint checkpoint;

    Term(
            LedgerWriter writer,
            Decider decider,
            Function<Envelope, Command> admission,
            Effects effects,
            DataWatcher data,
            Outbox outbox,
            TrialWrites trials,
            ReplyCourier replies,
            List<CommitListener> listeners,
            Checkpoint start) {
        this.writer = writer;
        this.decider = decider;
        this.admission = admission;
        this.effects = effects;
        this.data = data;
        this.outbox = outbox;
        this.trials = trials;
        this.replies = replies;
        this.listeners = listeners;
        this.checkpoint = start;
    }

    String commandsTopicId() {
        return checkpoint.commandsTopicId();
    }

    /** How long the next step can wait for input, so that a schedule fires on time. */
    Duration patience(Duration atMost) {
        return decider.nextAlarm()
                // A poll's timeout counts whole milliseconds.
                .map(alarm -> Duration.between(Instant.now(), alarm).plusNanos(999_999))
                .map(left -> Comparators.max(Duration.ZERO, Comparators.min(left, atMost)))
                .orElse(atMost);
    }

    void step(List<Observation> observations, ConsumerRecords<byte[], byte[]> records, Instant now) {
        AdmittedCommands commands = new AdmittedCommands(records, admission, checkpoint.nextCommandOffset());
        commit(decider.decide(observations, commands, now), commands);
        while (commands.hasNext()) {
            commit(decider.decide(List.of(), commands, now), commands);
        }
        trials.startDue();
        replies.startDue();
    }

    private void commit(Decisions decisions, AdmittedCommands commands) {
        Checkpoint next = new Checkpoint(checkpoint.commandsTopicId(), commands.nextOffset(), decider.nextSequence());
        if (decisions.isEmpty() && next.equals(checkpoint) && !outbox.hasDeliveries()) {
            return;
        }
        writer.commit(decisions, next);
        checkpoint = next;
        decisions.jobs().values().forEach(effects::follow);
        decisions.jobs().values().forEach(data::follow);
        listeners.forEach(listener -> listener.committed(decisions));
        decisions.notes().forEach(JobLines::note);
        decisions.results().forEach(JobLines::ended);
    }

    @Override
    public void close() {
        writer.close();
        trials.close();
        replies.close();
        effects.close();
        data.close();
    }
}
