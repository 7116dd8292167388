package dev.bobbin.decide;

import dev.bobbin.decide.jobs.Answers;
import dev.bobbin.decide.jobs.Arrivals;
import dev.bobbin.decide.jobs.Attempts;
import dev.bobbin.decide.jobs.Board;
import dev.bobbin.decide.jobs.Cancels;
import dev.bobbin.decide.jobs.Lifecycle;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.state.Archive;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Every decision that the dispatcher makes. It does no I/O and reads no clock: equal inputs give equal
 * {@link Decisions}. Whoever fails to commit those must drop this object and resume from the ledger.
 *
 * <p>The decisions hold no list of effects, because a job's {@link Attempt.Phase} says what is to be done.
 */
public final class Decider {
    private static final int MAX_FORGOTTEN_AT_ONCE = 2_000;

    private final Limits limits;
    private final Board board;
    private final Lifecycle lifecycle;
    private final Attempts attempts;
    private final Cancels cancels;
    private final Arrivals arrivals;

    /** The archive must show each batch of decisions before the next input arrives. */
    public Decider(Snapshot snapshot, Archive archive, Limits limits, Instant now) {
        this.limits = limits;
        board = new Board(snapshot, archive, limits, now);
        lifecycle = new Lifecycle(board);
        attempts = new Attempts(board, lifecycle, limits);
        cancels = new Cancels(board, attempts, new Answers(board), snapshot.earlyCancels());
        arrivals = new Arrivals(board, lifecycle, cancels, limits, snapshot.marks());
    }

    public Decisions decide(List<Observation> observations, List<Command> commands, Instant now) {
        observations.forEach(observation -> attempts.observe(observation, now));
        lifecycle.startWhatFits(now);
        for (Command command : commands) {
            arrivals.receive(command, now);
            if (board.isFull(command.tenant())) {
                lifecycle.startWhatFits(now);
            }
        }
        for (Optional<JobState> due = board.nextAlarm(now); due.isPresent(); due = board.nextAlarm(now)) {
            if (due.get().status() == JobStatus.PENDING) {
                lifecycle.giveUpOnUnknownIds(due.get(), now);
            } else {
                attempts.onAlarm(due.get(), now);
            }
        }
        cancels.rejectOverdue(now);
        lifecycle.startWhatFits(now);
        board.forgetFinishedBefore(now.minus(limits.retention()), MAX_FORGOTTEN_AT_ONCE);
        return board.drain();
    }

    public long nextSequence() {
        return board.nextSequence();
    }
}
