package dev.bobbin.model.state;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Json;
import java.util.List;

/**
 * One entry of a pipeline's {@code steps}.
 *
 * @param jobId in a rerun, that of the earlier job if the step is kept
 * @param after the other steps that it waits for
 */
public record StepState(String id, JobId jobId, JobStatus status, List<String> after) {
    private static final String FIELD = "steps";

    /** Empty unless the job is a pipeline. */
    public static List<StepState> allOf(JobState job) {
        JsonNode steps = job.runsWork() ? null : job.outcome().details().get(FIELD);
        return steps == null ? List.of() : List.of(Json.MAPPER.convertValue(steps, StepState[].class));
    }

    public static JobState shownIn(JobState pipeline, List<StepState> steps) {
        long done = steps.stream()
                .filter(step -> step.status == JobStatus.SUCCEEDED)
                .count();
        return pipeline.showing(FIELD, steps, Math.floor(1000.0 * done / steps.size()) / 1000);
    }

    public StepState with(JobStatus current) {
        return new StepState(id, jobId, current, after);
    }
}
