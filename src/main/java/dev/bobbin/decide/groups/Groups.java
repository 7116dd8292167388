package dev.bobbin.decide.groups;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.bobbin.decide.jobs.Attempts;
import dev.bobbin.decide.jobs.Board;
import dev.bobbin.decide.jobs.Lifecycle;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What pipelines and back-fills, which only wait for other jobs, have in common. */
final class Groups {
    private final Board board;
    private final Lifecycle lifecycle;
    private final Attempts attempts;

    Groups(Board board, Lifecycle lifecycle, Attempts attempts) {
        this.board = board;
        this.lifecycle = lifecycle;
        this.attempts = attempts;
    }

    /** Kills the members of a group that is stopping, last first, so that none ends as DEPENDENCY_FAILED instead. */
    void stopIfAsked(JobState group, List<JobId> members, Instant now) {
        if (group.phase() != Attempt.Phase.STOPPING) {
            return;
        }
        JobError cause = requireNonNull(group.attempt().failure()).error();
        JobError reason = new JobError(
                cause.code(),
                "It was stopped with " + Texts.quote(group.id()) + ", which "
                        + (cause.code() == ErrorCode.TIMEOUT ? "ran past its timeout." : "was cancelled."));
        for (JobId id : Lists.reverse(members)) {
            board.active(id)
                    .filter(member -> !member.phase().ignoresCancel())
                    .ifPresent(member -> attempts.kill(member.stoppedWith(group), reason, now));
        }
    }

    /** Without a {@code failure} all the work was done, so the group succeeds even if it was being cancelled. */
    void finish(JobState group, Optional<JobError> failure, Instant now) {
        boolean isKilled = failure.isPresent() && group.phase() == Attempt.Phase.STOPPING;
        Failure cause = isKilled
                ? group.attempt().failure()
                : failure.map(Failure::permanent).orElse(null);
        lifecycle.finish(
                group.attempts().isEmpty() ? group : group.with(group.attempt().ended(cause, now)),
                isKilled ? JobStatus.KILLED : cause == null ? JobStatus.SUCCEEDED : JobStatus.FAILED,
                cause == null ? null : cause.error(),
                now);
    }
}
