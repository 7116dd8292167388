package dev.bobbin.admission.placeholders;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.JobId;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Set;

/**
 * What the placeholders of one job stand for.
 *
 * @param given the parameters whose values came with the run, and so were not written by the template's author
 * @param runId the id of the pipeline, or of the job if there is none
 */
public record Bindings(Map<String, JsonNode> params, Set<String> given, ZonedDateTime time, JobId jobId, JobId runId) {
    public static Bindings withoutParams(ZonedDateTime time, JobId id) {
        return new Bindings(Map.of(), Set.of(), time, id, id);
    }

    public Bindings forStep(JobId step) {
        return new Bindings(params, given, time, step, runId);
    }
}
