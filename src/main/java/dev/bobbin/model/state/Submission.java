package dev.bobbin.model.state;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Naming;
import dev.bobbin.model.request.Occasion;
import dev.bobbin.model.request.TemplateRun;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;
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
        @Nullable String submittedBy,
        @Nullable Occasion occasion) {

    public static Submission of(
            JobId id,
            long sequence,
            Instant time,
            @Nullable String requestId,
            JobRequest request,
            Map<String, String> headers) {
        return new Submission(
                id,
                sequence,
                time,
                requestId,
                request.type(),
                request,
                null,
                Map.of(),
                headers,
                null,
                null,
                null,
                null);
    }

    /** Of the job that a command starts. */
    public static Submission of(Command command, long sequence, Instant time, JobRequest request) {
        return of(
                        command.newJobId(),
                        sequence,
                        time,
                        command.requestId(),
                        request,
                        command.raw().traceHeaders())
                .sentBy(command.sender());
    }

    public Submission asRerun(@Nullable JobId original, Map<String, JobId> standIns, @Nullable Group startedWith) {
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
                submittedBy,
                occasion);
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
                sender,
                occasion);
    }

    public Submission on(@Nullable Occasion given) {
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
                submittedBy,
                given);
    }

    public Submission asking(JobRequest filled) {
        return new Submission(
                jobId,
                sequence,
                time,
                requestId,
                type,
                filled,
                rerunOf,
                substitutes,
                headers,
                group,
                rejected,
                submittedBy,
                occasion);
    }

    /** The time that the job is for, which is when it was sent unless a template or a pipeline says otherwise. */
    public ZonedDateTime nominalTime(ZoneId usualZone) {
        return occasion == null ? time.atZone(usualZone) : occasion.time().atZone(occasion.zone());
    }

    public Optional<TemplateRun> run() {
        return Optional.ofNullable(occasion).map(Occasion::run);
    }

    /** The pipeline that it is a step of. */
    public Optional<JobId> pipeline() {
        return Optional.ofNullable(occasion).map(Occasion::pipeline);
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
