package dev.bobbin.model.state;

import dev.bobbin.model.JobId;
import dev.bobbin.model.request.JobRequest;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a job that is fixed when the dispatcher accepts or rejects it.
 *
 * @param sequence its place in the order of arrival, never used again
 * @param request absent for a rejection
 * @param substitutes for a rerun: the jobs that stand in for those named in the request's {@code after}
 * @param headers the tracing headers that come back on every message about the job
 */
public record Submission(
        JobId jobId,
        long sequence,
        Instant time,
        @Nullable String requestId,
        @Nullable String type,
        @Nullable JobRequest request,
        @Nullable JobId rerunOf,
        Map<String, JobId> substitutes,
        Map<String, String> headers) {}
