package dev.bobbin.decide.groups;

import dev.bobbin.decide.jobs.Attempts;
import dev.bobbin.decide.jobs.Board;
import dev.bobbin.decide.jobs.Lifecycle;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.StepState;
import dev.bobbin.model.state.Wait;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Keeps each pipeline in step with its steps: it lets them start, stops them, and ends after the last. */
public final class Pipelines {
    private final Board board;
    private final Lifecycle lifecycle;
    private final Groups groups;

    public Pipelines(Board board, Lifecycle lifecycle, Attempts attempts) {
        this.board = board;
        this.lifecycle = lifecycle;
        this.groups = new Groups(board, lifecycle, attempts);
    }

    public void follow(List<JobState> changed, Instant now) {
        Set<JobId> pipelines = new LinkedHashSet<>();
        for (JobState job : changed) {
            if (job.hasType(RequestTypes.PIPELINE)) {
                pipelines.add(job.id());
            }
            job.submission().pipeline().ifPresent(pipelines::add);
        }
        for (JobId id : pipelines) {
            board.active(id).ifPresent(pipeline -> steer(pipeline, now));
            board.active(id).ifPresent(pipeline -> report(pipeline, now));
        }
    }

    private void steer(JobState pipeline, Instant now) {
        List<JobState> steps = board.stepsOf(pipeline.id());
        groups.stopIfAsked(pipeline, steps.stream().map(JobState::id).toList(), now);
        if (pipeline.phase() == Attempt.Phase.RUNNING) {
            steps.stream()
                    .filter(step -> step.waits().contains(new Wait.Start(pipeline.id())))
                    .forEach(step -> lifecycle.reconsider(step.id(), now));
        }
    }

    private void report(JobState pipeline, Instant now) {
        JobState current = board.withCurrentSteps(pipeline);
        if (board.stepsOf(pipeline.id()).isEmpty()) {
            Optional<JobError> failure = failureAmong(StepState.allOf(current));
            if (failure.isPresent() || pipeline.status() == JobStatus.RUNNING) {
                groups.finish(current, failure, now);
                return;
            }
        }
        if (!current.outcome().equals(pipeline.outcome())) {
            board.put(current);
        }
    }

    /** It speaks of the step that needs a person most: one whose outcome is unknown, or else one that failed by itself. */
    private Optional<JobError> failureAmong(List<StepState> steps) {
        return steps.stream()
                .filter(step -> step.status() != JobStatus.SUCCEEDED)
                .min(Comparator.comparing((StepState step) -> codeOf(step) != ErrorCode.OUTCOME_UNKNOWN)
                        .thenComparing(step -> codeOf(step) == ErrorCode.DEPENDENCY_FAILED))
                .map(step -> new JobError(
                        // The pipeline itself was not cancelled.
                        codeOf(step) == ErrorCode.CANCELLED ? ErrorCode.DEPENDENCY_FAILED : codeOf(step),
                        "The step " + Texts.quote(step.id()) + " ended as " + step.status() + ". "
                                + board.journal()
                                        .find(step.jobId())
                                        .map(JobState::error)
                                        .map(JobError::message)
                                        .orElse("Its job is no longer remembered.")));
    }

    private ErrorCode codeOf(StepState step) {
        return board.journal().outline(step.jobId()).map(JobOutline::errorCode).orElse(ErrorCode.DEPENDENCY_FAILED);
    }
}
