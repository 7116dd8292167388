package dev.bobbin.decide.jobs;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Wait;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Moves jobs in and out of the board: waiting for others, starting, finishing, and what follows from a finish. */
public final class Lifecycle {
    private final Board board;

    public Lifecycle(Board board) {
        this.board = board;
    }

    void enter(JobState job, Instant now) {
        Optional<JobError> failure = failedDependency(job.dependencies(), job);
        if (failure.isPresent()) {
            finish(job, JobStatus.FAILED, failure.get(), now);
        } else {
            board.put(job.waiting(obstacles(job, job.dependencies())));
        }
    }

    public void startWhatFits(Instant now) {
        for (Optional<JobState> next = board.nextToStart(); next.isPresent(); next = board.nextToStart()) {
            board.put(next.get().startAttempt(now));
        }
    }

    void finish(JobState job, JobStatus status, @Nullable JobError error, Instant now) {
        // A loop, not recursion: a chain of dependents can be as long as the backlog.
        Deque<JobId> affected = new ArrayDeque<>(close(job.finish(status, error, now)));
        while (!affected.isEmpty()) {
            board.active(affected.poll())
                    .filter(follower -> follower.status() == JobStatus.PENDING)
                    .ifPresent(follower -> affected.addAll(reconsider(follower, now)));
        }
    }

    /** Fails a PENDING job if an id that it awaits has still not been submitted. */
    public void giveUpOnUnknownIds(JobState job, Instant now) {
        job.awaitedJobs().stream()
                .filter(id -> board.statusOf(id).isEmpty())
                .findFirst()
                .ifPresent(id -> finish(
                        job,
                        JobStatus.FAILED,
                        new JobError(
                                ErrorCode.DEPENDENCY_FAILED,
                                "It waits for " + Texts.quote(id) + ", but no job with that id was accepted in time."
                                        + " Check the id, submit that job, then rerun this one."),
                        now));
    }

    private List<JobId> close(JobState finished) {
        List<JobId> followers = finished.status() == JobStatus.REJECTED
                ? List.of()
                : board.precedence().followers(finished);
        board.put(finished);
        return followers;
    }

    private List<JobId> reconsider(JobState job, Instant now) {
        List<JobId> outstanding = job.awaitedJobs();
        Optional<JobError> failure = failedDependency(outstanding, job);
        if (failure.isPresent()) {
            return close(job.finish(JobStatus.FAILED, failure.get(), now));
        }
        List<Wait> obstacles = obstacles(job, outstanding);
        if (!obstacles.equals(job.waits())) {
            board.put(job.waiting(obstacles));
        }
        return List.of();
    }

    private List<Wait> obstacles(JobState job, List<JobId> dependencies) {
        List<Wait> obstacles = new ArrayList<>();
        for (JobId id : dependencies) {
            if (!board.statusOf(id).equals(Optional.of(JobStatus.SUCCEEDED))) {
                obstacles.add(new Wait.Success(id));
            }
        }
        board.precedence().namesakeBefore(job).ifPresent(id -> obstacles.add(new Wait.Turn(id)));
        return List.copyOf(obstacles);
    }

    private Optional<JobError> failedDependency(List<JobId> dependencies, JobState job) {
        for (JobId id : dependencies) {
            JobStatus status = board.statusOf(id).orElse(JobStatus.PENDING);
            if (status.isFinal() && status != JobStatus.SUCCEEDED) {
                return Optional.of(new JobError(
                        ErrorCode.DEPENDENCY_FAILED,
                        Texts.quote(job.id()) + " waits for " + Texts.quote(id) + ", which ended as " + status
                                + ". Fix that job, then rerun it with 'downstream'."));
            }
        }
        return Optional.empty();
    }
}
