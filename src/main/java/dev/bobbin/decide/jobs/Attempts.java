package dev.bobbin.decide.jobs;

import static java.util.Objects.requireNonNull;

import dev.bobbin.model.Backoff;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Durations;
import dev.bobbin.model.result.WaitSummary;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.Attempt.Phase;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.model.state.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves a running job through its attempts' phases. */
public final class Attempts {
    /** Interrupted attempts do not count against maxAttempts. This limits them, in case the job itself crashes the service. */
    public static final int MAX_INTERRUPTIONS = 10;

    private static final Duration MAX_RETRY_DELAY = Duration.ofMinutes(5);

    private final Board board;
    private final Lifecycle lifecycle;
    private final Limits limits;

    public Attempts(Board board, Lifecycle lifecycle, Limits limits) {
        this.board = board;
        this.lifecycle = lifecycle;
        this.limits = limits;
    }

    /** An observation counts only in the phase that it belongs to, which makes late and repeated ones harmless. */
    public void observe(Observation observation, Instant now) {
        JobState job = board.running(observation.attempt()).orElse(null);
        if (job == null) {
            return;
        }
        Phase phase = job.phase();
        if (observation instanceof Observation.Looked looked) {
            lifecycle.noteData(job, looked, now);
        } else if (observation instanceof Observation.Staged staged && phase == Phase.STAGING) {
            board.put(job.with(job.attempt().staged(staged.launch())));
        } else if (observation instanceof Observation.Submitted && phase == Phase.SUBMITTING) {
            board.put(job.with(job.attempt().running(null)));
        } else if (observation instanceof Observation.Progressed progress && phase == Phase.RUNNING) {
            board.put(job.with(job.attempt().running(progress.trackingUrl()))
                    .progressed(overall(job, progress), progress.soFar()));
        } else if (observation instanceof Observation.RunSucceeded && phase == Phase.RUNNING) {
            board.timeouts().stopClock(job);
        } else if (observation instanceof Observation.Held held && phase == held.phase()) {
            board.put(job.waiting(List.of(new Wait.Outage(held.reason()))));
        } else if (observation instanceof Observation.Concluded concluded && phase == concluded.phase()) {
            conclude(job, concluded.conclusion(), now);
        } else if (observation instanceof Observation.Accounted accounted) {
            if (phase == Phase.RUNNING || phase == Phase.STOPPING) {
                board.put(job.with(job.attempt().accounted(accounted.account())).waiting(job.waits()));
            }
            observe(accounted.end(), now);
        } else if (observation instanceof Observation.Stopped stopped && phase == Phase.STOPPING) {
            end(
                    job.progressed(
                            job.progress(),
                            job.outcome().withChildren(stopped.children()).withLog(stopped.log(), stopped.logEnd())),
                    job.attempt().failure(),
                    now);
        }
    }

    /** A driver may start any number of applications, so its progress stays below 1 when the latest of them ends. */
    private static double overall(JobState job, Observation.Progressed seen) {
        int started =
                job.outcome().withChildren(seen.soFar().children()).children().size();
        double done = seen.soFar().children().isEmpty()
                ? seen.progress()
                : (started - 1 + seen.progress()) / (started + 0.25);
        return Math.max(job.progress(), Math.floor(done * 1000) / 1000);
    }

    /** Ends the job as KILLED: at once if nothing of it can be running, or else once that has stopped. */
    public void kill(JobState job, JobError reason, Instant now) {
        switch (job.phase()) {
            case ENDED -> lifecycle.finish(job, JobStatus.KILLED, reason, now);
            case STAGING -> end(job, Failure.permanent(reason), now);
            case SUBMITTING, RUNNING -> board.put(job.with(job.attempt().stopping(Failure.permanent(reason))));
            case PUBLISHING, STOPPING -> {}
        }
    }

    /** Ends a job that is publishing or stopping. The clean-up of its attempt goes on without it. */
    void abandon(JobState job, Instant now) {
        String doubt = job.phase() == Phase.PUBLISHING
                ? "publishing. Its output may still appear"
                : "stopping. Its application may still be running";
        JobError error = new JobError(
                ErrorCode.OUTCOME_UNKNOWN,
                "An admin abandoned the job while it was " + doubt + ". Check that, then rerun it with 'force'.");
        Outcome soFar = Outcome.ofCounters(job.outcome().counters())
                .withLog(job.outcome().log(), job.outcome().logEnd());
        lifecycle.finish(
                job.progressed(job.progress(), soFar).with(job.attempt().ended(Failure.permanent(error), now)),
                JobStatus.KILLED,
                error,
                now);
    }

    public void onAlarm(JobState job, Instant now) {
        if (now.isBefore(job.deadline())) {
            board.put(job.startAttempt(now));
            return;
        }
        String held = job.waits().isEmpty()
                ? ""
                : " It was waiting for " + WaitSummary.of(job.waits().get(0)).text() + ".";
        kill(
                job,
                new JobError(
                        ErrorCode.TIMEOUT,
                        "The job ran past its timeout of "
                                + Durations.text(job.request().timeout()) + "." + held
                                + (job.waits().isEmpty() ? "" : " Rerun it once that has passed.")
                                + " To give it longer, send it with a new requestId and a larger timeout."),
                now);
    }

    private void conclude(JobState job, Conclusion conclusion, Instant now) {
        JobState concluded = job.progressed(job.progress(), conclusion.outcome());
        if (conclusion.failure() == null && (job.phase() == Phase.SUBMITTING || job.phase() == Phase.RUNNING)) {
            board.put(concluded.with(job.attempt().publishing()));
        } else {
            end(concluded, conclusion.failure(), now);
        }
    }

    private void end(JobState job, @Nullable Failure failure, Instant now) {
        JobState ended = job.with(job.attempt().ended(failure, now));
        if (failure == null) {
            lifecycle.finish(ended, JobStatus.SUCCEEDED, null, now);
        } else if (job.phase() != Phase.PUBLISHING && mayRetry(ended, failure)) {
            board.put(ended.waiting(List.of(new Wait.Retry(now.plus(retryDelay(ended))))));
        } else {
            ErrorCode code = failure.error().code();
            boolean killed = code == ErrorCode.CANCELLED || code == ErrorCode.TIMEOUT;
            lifecycle.finish(ended, killed ? JobStatus.KILLED : JobStatus.FAILED, failure.error(), now);
        }
    }

    private static boolean mayRetry(JobState job, Failure failure) {
        return switch (failure.kind()) {
            case PERMANENT -> false;
            case PASSING -> count(job, Failure.Kind.PASSING) < job.request().maxAttempts();
            case INTERRUPTED -> count(job, Failure.Kind.INTERRUPTED) <= MAX_INTERRUPTIONS;
        };
    }

    private Duration retryDelay(JobState job) {
        if (requireNonNull(job.attempt().failure()).kind() == Failure.Kind.INTERRUPTED) {
            return Duration.ZERO;
        }
        return new Backoff(limits.retryDelay(), MAX_RETRY_DELAY).after(count(job, Failure.Kind.PASSING));
    }

    private static int count(JobState job, Failure.Kind kind) {
        return (int) job.attempts().stream()
                .map(Attempt::failure)
                .filter(failure -> failure != null && failure.kind() == kind)
                .count();
    }
}
