package dev.bobbin.model.result;

import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import org.jspecify.annotations.Nullable;

/**
 * The dispatcher's answer to a REST call.
 *
 * @param jobId the job or the rejection that the call led to
 * @param error why the call was refused
 */
public record Verdict(
        String callId,
        JobId jobId,
        boolean repeat,
        @Nullable JobError error) {}
