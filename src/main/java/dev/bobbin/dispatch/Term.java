package dev.bobbin.dispatch;

import dev.bobbin.decide.Decider;
import dev.bobbin.ledger.CommandLog;
import dev.bobbin.ledger.LedgerWriter;
import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.Observation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/** One replica's unbroken turn as the dispatcher: decide, commit, act. Nothing in it outlives a failed commit. */
final class Term implements AutoCloseable {

    private final LedgerWriter writer;
    private final Decider decider;
    private final Effects effects;
    private final List<CommitListener> listeners;
    private final String commandsTopicId;
    private long nextOffset;

    Term(LedgerWriter writer, Decider decider, Effects effects, List<CommitListener> listeners, Checkpoint start) {
        this.writer = writer;
        this.decider = decider;
        this.effects = effects;
        this.listeners = listeners;
        this.commandsTopicId = start.commandsTopicId();
        this.nextOffset = start.nextCommandOffset();
    }

    void step(List<Observation> observations, ConsumerRecords<byte[], byte[]> records, Instant now) {
        List<Command> commands = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            CommandLog.parse(record).ifPresent(commands::add);
            nextOffset = record.offset() + 1;
        }
        Decisions decisions = decider.decide(observations, commands, now);
        if (decisions.isEmpty() && records.isEmpty()) {
            return;
        }
        writer.commit(decisions, new Checkpoint(commandsTopicId, nextOffset, decider.nextSequence()));
        decisions.jobs().values().forEach(effects::follow);
        listeners.forEach(listener -> listener.committed(decisions));
        decisions.results().forEach(JobLines::ended);
    }

    @Override
    public void close() {
        writer.close();
        effects.close();
    }
}
