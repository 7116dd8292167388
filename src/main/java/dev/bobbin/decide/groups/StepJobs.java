package dev.bobbin.decide.groups;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.bobbin.decide.jobs.Board;
import dev.bobbin.decide.jobs.NewJob;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Occasion;
import dev.bobbin.model.request.PipelineSpec;
import dev.bobbin.model.request.Step;
import dev.bobbin.model.state.Group;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.StepState;
import dev.bobbin.model.state.Submission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes the jobs of a pipeline's steps, for its first run or for a later one that keeps some of them. */
public final class StepJobs {
    /**
     * What one step does in a run of its pipeline.
     *
     * @param earlier the step's latest try in an earlier run
     * @param isKept whether that try stands for it
     */
    record Part(
            Step step,
            @Nullable JobId earlier,
            boolean isKept,
            @Nullable Asked asked) {
        Part(Step step, @Nullable JobId earlier, boolean isKept) {
            this(step, earlier, isKept, null);
        }
    }

    /** For the step that a rerun names, whose new job is that request's own. */
    record Asked(JobId id, @Nullable String requestId, Group group) {}

    private final Board board;

    public StepJobs(Board board) {
        this.board = board;
    }

    /** A job that has not run before. It need not be a pipeline. */
    public NewJob first(Submission job, List<Step> steps) {
        return steps.isEmpty()
                ? NewJob.of(job)
                : create(
                        job,
                        steps.stream().map(step -> new Part(step, null, false)).toList(),
                        (step, named) -> named);
    }

    /** {@code standIn} says which job a step waits for in place of one outside the pipeline. */
    NewJob create(Submission pipeline, List<Part> parts, BiFunction<Step, JobId, JobId> standIn) {
        JobId firstId =
                requireNonNull(pipeline.request()).spec().as(PipelineSpec.class).firstId();
        Occasion occasion = requireNonNull(pipeline.occasion()).ofAStepIn(pipeline.jobId());
        Map<JobId, JobId> siblings = new HashMap<>();
        List<StepState> states = new ArrayList<>();
        List<JobState> jobs = new ArrayList<>();
        for (Part part : parts) {
            Step step = part.step();
            Asked asked = part.asked();
            JobId id = part.isKept()
                    ? requireNonNull(part.earlier())
                    : asked == null ? Step.jobId(pipeline.jobId(), step.id()) : asked.id();
            siblings.put(Step.jobId(firstId, step.id()), id);
            states.add(new StepState(
                    step.id(), id, part.isKept() ? JobStatus.SUCCEEDED : JobStatus.PENDING, step.after()));
            if (!part.isKept()) {
                Submission job = Submission.of(
                                id,
                                board.takeSequence(),
                                pipeline.time(),
                                asked == null ? null : asked.requestId(),
                                step.request(),
                                pipeline.headers())
                        .sentBy(pipeline.submittedBy())
                        .on(occasion);
                jobs.add(JobState.pending(job.asRerun(
                        part.earlier(),
                        substitutes(
                                step.request(),
                                named -> requireNonNullElseGet(siblings.get(named), () -> standIn.apply(step, named))),
                        asked == null ? null : asked.group())));
            }
        }
        return new NewJob(StepState.shownIn(JobState.pending(pipeline), states), jobs);
    }

    static Map<String, JobId> substitutes(JobRequest request, UnaryOperator<JobId> standIn) {
        Map<String, JobId> substitutes = new TreeMap<>();
        for (JobId named : request.after()) {
            JobId current = standIn.apply(named);
            if (!current.equals(named)) {
                substitutes.put(named.value(), current);
            }
        }
        return substitutes.isEmpty() ? Map.of() : substitutes;
    }
}
