package dev.bobbin.decide.jobs;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.request.WaitFor;
import dev.bobbin.model.result.JobExecutionResult;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Wait;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Moves jobs in and out of the board: waiting for others and for data, starting, finishing, and what follows from a finish. */
public final class Lifecycle {
    private final Board board;
    private final Filling filling;

    public Lifecycle(Board board, Filling filling) {
        this.board = board;
        this.filling = filling;
    }

    void enter(JobState job, Instant now) {
        settle(proceed(job, job.dependencies(), true, now), now);
    }

    /** Looks again at what a PENDING job waits for. */
    public void reconsider(JobId job, Instant now) {
        settle(List.of(job), now);
    }

    public void startWhatFits(Instant now) {
        for (Optional<JobState> next = board.nextToStart(); next.isPresent(); next = board.nextToStart()) {
            board.put(next.get().startAttempt(now));
        }
    }

    /** A pipeline or a back-fill has one attempt, which lasts while its jobs run and has no launch. */
    public void startGroups(Instant now) {
        for (JobState group : board.readyGroups()) {
            JobState started = group.startAttempt(now);
            board.put(started.with(started.attempt().running(null)).progressed(group.progress(), group.outcome()));
        }
    }

    public void finish(JobState job, JobStatus status, @Nullable JobError error, Instant now) {
        settle(close(job, status, error, now), now);
    }

    /** A loop, not recursion: a chain of dependents can be as long as the backlog. */
    private void settle(List<JobId> first, Instant now) {
        if (first.isEmpty()) {
            return;
        }
        Deque<JobId> affected = new ArrayDeque<>(first);
        while (!affected.isEmpty()) {
            board.active(affected.poll())
                    .filter(Lifecycle::waitsForJobs)
                    .ifPresent(job -> affected.addAll(proceed(job, job.awaitedJobs(), false, now)));
        }
    }

    private static boolean waitsForJobs(JobState job) {
        return job.status() == JobStatus.PENDING
                && !job.waits().isEmpty()
                && job.awaitedData().isEmpty();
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

    void noteData(JobState job, Observation.Looked looked, Instant now) {
        List<Wait> waits = new ArrayList<>(job.awaitedData());
        if (waits.isEmpty()) {
            return;
        }
        waits.removeIf(wait -> looked.found().contains(((Wait.Data) wait).path()));
        if (!waits.isEmpty() && looked.failure() != null) {
            finish(job, JobStatus.FAILED, looked.failure(), now);
            return;
        }
        if (!waits.isEmpty() && looked.trouble() != null) {
            waits.add(new Wait.Outage(looked.trouble()));
        }
        if (!waits.equals(job.waits())) {
            board.put(job.waiting(List.copyOf(waits)));
        }
    }

    /** Returns the jobs that were waiting for it. */
    private List<JobId> close(JobState job, JobStatus status, @Nullable JobError error, Instant now) {
        List<JobId> followers = board.precedence().followers(job);
        JobState last = job;
        if (job.hasType(RequestTypes.PIPELINE) && status != JobStatus.REJECTED) {
            // Only a pipeline that never started still has steps, and none of those has started either.
            for (JobState step : board.stepsOf(job.id())) {
                followers.addAll(close(step.stoppedWith(job), status, unstarted(job, requireNonNull(error)), now));
            }
            last = board.withCurrentSteps(job);
        }
        board.put(last.finish(status, error, now));
        return followers;
    }

    private static JobError unstarted(JobState pipeline, JobError cause) {
        return cause.code() == ErrorCode.CANCELLED
                ? cause
                : new JobError(
                        ErrorCode.DEPENDENCY_FAILED,
                        "Its pipeline " + Texts.quote(pipeline.id()) + " could not start. " + cause.message());
    }

    /** Returns the jobs that were waiting for it, if it has ended. */
    private List<JobId> proceed(JobState job, List<JobId> dependencies, boolean isNew, Instant now) {
        Optional<JobError> failure = failedDependency(dependencies, job);
        if (failure.isPresent()) {
            return close(job, JobStatus.FAILED, failure.get(), now);
        }
        List<Wait> obstacles = obstacles(job, dependencies);
        if (!obstacles.isEmpty()) {
            if (isNew || !obstacles.equals(job.waits())) {
                board.put(job.waiting(obstacles));
            }
            return List.of();
        }
        JobState filled;
        try {
            filled = withLateValues(job);
        } catch (JobException e) {
            return close(job, JobStatus.FAILED, e.error(), now);
        }
        board.put(filled.waiting(dataWaits(filled.request().waitFor(), now)));
        return List.of();
    }

    private JobState withLateValues(JobState job) {
        if (job.request().late() == null) {
            return job;
        }
        JobRequest filled = filling.step(job.id().tenant(), job.request(), step -> resultOf(job.resolve(step)));
        board.journal().decisions().refilled(job.id());
        return job.asking(filled);
    }

    private JsonNode resultOf(JobId step) {
        JobState done = board.journal()
                .find(step)
                .orElseThrow(() -> new JobException(
                        ErrorCode.DEPENDENCY_FAILED,
                        "It needs the result of " + Texts.quote(step)
                                + ", which ended more than bobbin.retention ago. Send the pipeline again."));
        return Json.MAPPER.valueToTree(JobExecutionResult.of(done, List.of()));
    }

    private static List<Wait> dataWaits(@Nullable WaitFor data, Instant now) {
        return data == null
                ? List.of()
                : data.paths().stream()
                        .<Wait>map(path -> new Wait.Data(path, now.plus(data.timeout())))
                        .toList();
    }

    private List<Wait> obstacles(JobState job, List<JobId> dependencies) {
        List<Wait> obstacles = new ArrayList<>();
        for (JobId id : dependencies) {
            if (!board.statusOf(id).equals(Optional.of(JobStatus.SUCCEEDED))) {
                obstacles.add(new Wait.Success(id));
            }
        }
        board.precedence().namesakeBefore(job).ifPresent(id -> obstacles.add(new Wait.Turn(id)));
        if (obstacles.isEmpty()) {
            job.submission()
                    .pipeline()
                    .filter(pipeline -> board.active(pipeline)
                            .filter(parent -> parent.phase() == Attempt.Phase.RUNNING)
                            .isEmpty())
                    .ifPresent(pipeline -> obstacles.add(new Wait.Start(pipeline)));
        }
        return List.copyOf(obstacles);
    }

    private Optional<JobError> failedDependency(List<JobId> dependencies, JobState job) {
        for (JobId id : dependencies) {
            JobStatus status = board.statusOf(id).orElse(JobStatus.PENDING);
            if (status.isFinal() && status != JobStatus.SUCCEEDED) {
                String remedy = job.submission()
                        .pipeline()
                        .map(pipeline -> "rerun the pipeline " + Texts.quote(pipeline))
                        .orElse("rerun it with 'downstream'");
                return Optional.of(new JobError(
                        ErrorCode.DEPENDENCY_FAILED,
                        Texts.quote(job.id()) + " waits for " + Texts.quote(id) + ", which ended as " + status
                                + ". Fix that job, then " + remedy + "."));
            }
        }
        return Optional.empty();
    }
}
