package dev.bobbin.model.request;

import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import java.util.List;

/**
 * An admitted step of a pipeline.
 *
 * @param after the other steps that it waits for; its request names them by their job ids
 */
public record Step(String id, List<String> after, JobRequest request) {
    public static final int MAX_ID = 32;

    public static JobId jobId(JobId pipeline, String step) {
        String id = pipeline + "." + step;
        if (!JobId.isValid(id)) {
            throw JobException.invalid("The step " + Texts.quote(step) + " would get the id " + Texts.quote(id)
                    + ", and an id has at most 80 characters. Use a shorter requestId or step id.");
        }
        return new JobId(id);
    }
}
