package dev.bobbin.decide.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.schedule.Template;
import java.time.Instant;
import java.util.function.Function;

/** Fills in placeholders and admits what comes out, under today's grants and without any I/O. A refusal is a {@link JobException}. */
public interface Filling {
    /** {@code params} are those that the run gives, and {@code id} is what its placeholders take for its id. */
    Action.Submit run(Template template, JsonText params, Instant time, JobId id);

    /** A step's request, once the steps whose results it uses have succeeded. */
    JobRequest step(String tenant, JobRequest request, Function<JobId, JsonNode> results);
}
