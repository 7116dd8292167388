package dev.bobbin.model.request;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.JobId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An admitted request, with every default filled in.
 *
 * @param after the jobs that must succeed first, including those that the spec implies
 * @param spec the fields that belong to the job type, as it admitted them
 * @param asSent the request as its sender wrote it
 * @param fingerprint equal for two requests that are equal once parsed
 */
public record JobRequest(
        String type,
        @Nullable String name,
        EngineKind engine,
        String queue,
        int priority,
        Map<String, String> labels,
        Map<String, String> conf,
        Duration timeout,
        int maxAttempts,
        List<JobId> after,
        @Nullable Claim claim,
        JsonNode spec,
        JsonNode asSent,
        String fingerprint) {

    public JobRequest withFingerprint(String other) {
        return new JobRequest(
                type,
                name,
                engine,
                queue,
                priority,
                labels,
                conf,
                timeout,
                maxAttempts,
                after,
                claim,
                spec,
                asSent,
                other);
    }
}
