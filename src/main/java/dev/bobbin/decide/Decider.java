package dev.bobbin.decide;

import dev.bobbin.decide.groups.Reruns;
import dev.bobbin.decide.jobs.Alarms;
import dev.bobbin.decide.jobs.Arrivals;
import dev.bobbin.decide.jobs.Attempts;
import dev.bobbin.decide.jobs.Board;
import dev.bobbin.decide.jobs.Cancels;
import dev.bobbin.decide.jobs.Journal;
import dev.bobbin.decide.jobs.Lifecycle;
import dev.bobbin.decide.jobs.Repeats;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.state.Archive;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.RecordKind;
import dev.bobbin.model.state.Snapshot;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Every decision that the dispatcher makes. It reads no clock and knows only what it is handed: equal inputs give equal
 * {@link Decisions}. Whoever fails to commit those must drop this object and resume from the ledger.
 *
 * <p>The decisions hold no list of effects, because a job's phase says what is to be done.
 */
public final class Decider {
    private final Limits limits;
    private final Alarms alarms = new Alarms();
    private final Journal journal;
    private final Board board;
    private final Lifecycle lifecycle;
    private final Attempts attempts;
    private final Cancels cancels;
    private final Arrivals arrivals;

    /** The archive must show each batch of decisions before the next input arrives. */
    public Decider(Snapshot snapshot, Archive archive, Repeats repeats, Limits limits, Instant now) {
        this.limits = limits;
        journal = new Journal(archive);
        board = new Board(snapshot, journal, alarms, limits, now);
        lifecycle = new Lifecycle(board);
        attempts = new Attempts(board, lifecycle, limits);
        cancels = new Cancels(board, attempts, alarms, snapshot.all(RecordKind.EARLY_CANCEL));
        arrivals = new Arrivals(
                board,
                lifecycle,
                cancels,
                new Reruns(board, journal, limits)::plan,
                repeats,
                limits,
                snapshot.all(RecordKind.READ_MARK));
    }

    /** It may stop before the last command, to bound a batch's memory. The caller commits, and calls again with the rest. */
    public Decisions decide(List<Observation> observations, Iterator<Command> commands, Instant now) {
        observations.forEach(observation -> attempts.observe(observation, now));
        lifecycle.startWhatFits(now);
        while (!journal.isHeavy() && commands.hasNext()) {
            Command command = commands.next();
            arrivals.receive(command, now);
            if (limits.isFull(board.occupancy().backlogOf(command.tenant()))) {
                lifecycle.startWhatFits(now);
            }
        }
        for (Optional<Alarms.Subject> due = alarms.takeDue(now); due.isPresent(); due = alarms.takeDue(now)) {
            ring(due.get(), now);
        }
        lifecycle.startWhatFits(now);
        return journal.close(limits, now);
    }

    private void ring(Alarms.Subject subject, Instant now) {
        if (subject instanceof Alarms.OfEarlyCancel cancel) {
            cancels.giveUp(cancel.target(), now);
        } else if (subject instanceof Alarms.OfJob alarm) {
            JobState job = board.active(alarm.job()).orElseThrow();
            if (job.status() == JobStatus.PENDING) {
                lifecycle.giveUpOnUnknownIds(job, now);
            } else {
                attempts.onAlarm(job, now);
            }
        }
    }

    public long nextSequence() {
        return board.nextSequence();
    }
}
