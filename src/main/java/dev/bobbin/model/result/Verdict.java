package dev.bobbin.model.result;

import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import org.jspecify.annotations.Nullable;

/**
 * The dispatcher's answer to a REST call.
 *
 * @param jobId the job or the rejection that the call led to
 * @param error why the call was refused
 * @param answer the body for a call that is not about one job, whose {@code jobId} then names nothing
 */
public record Verdict(
        String callId,
        JobId jobId,
        boolean repeat,
        @Nullable JobError error,
        @Nullable JsonText answer) {}
