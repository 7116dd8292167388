package dev.bobbin.model.state;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.model.JobId;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Naming;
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
 * @param rejected for a rejection: what could be read of its name and labels
 * @param submittedBy the {@link dev.bobbin.model.request.Origin#sender sender}, where that is known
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
        Map<String, String> headers,
        @Nullable Group group,
        @Nullable Naming rejected,
        @Nullable String submittedBy) {

    public static Submission of(
            JobId id,
            long sequence,
            Instant time,
            @Nullable String requestId,
            JobRequest request,
            Map<String, String> headers) {
        return new Submission(
                id, sequence, time, requestId, request.type(), request, null, Map.of(), headers, null, null, null);
    }

    public Submission asRerun(JobId original, Map<String, JobId> standIns, @Nullable Group startedWith) {
        return new Submission(
                jobId,
                sequence,
                time,
                requestId,
                type,
                request,
                original,
                standIns,
                headers,
                startedWith,
                null,
                submittedBy);
    }

    public Submission sentBy(@Nullable String sender) {
        return new Submission(
                jobId,
                sequence,
                time,
                requestId,
                type,
                request,
                rerunOf,
                substitutes,
                headers,
                group,
                rejected,
                sender);
    }

    /** The heap that a waiting job takes. Its headers count twice, since a reply keeps a copy. */
    public long heapBytes() {
        long bytes = request == null ? 0 : request.heapBytes();
        for (String value : headers.values()) {
            bytes += 2L * value.length();
        }
        return bytes;
    }

    public Naming naming() {
        return request == null ? requireNonNullElse(rejected, Naming.NONE) : Naming.of(request);
    }
}
