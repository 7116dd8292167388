package dev.bobbin.ledger.records;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Naming;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobSummary;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The few fields of a job's record that make its summary. Reading only these is what lets a large ledger load quickly. */
record Skim(
        Head submission,
        JobStatus status,
        List<Start> attempts,
        @Nullable String finishTime,
        @Nullable Cause error) {
    record Head(
            JobId jobId,
            long sequence,
            String time,
            @Nullable String requestId,
            @Nullable String type,
            @Nullable Asked request,
            @Nullable JobId rerunOf,
            Map<String, JobId> substitutes,
            @Nullable GroupKey group,
            @Nullable Naming rejected,
            @Nullable Cue occasion) {}

    record Cue(@Nullable MadeFrom run, @Nullable String pipeline) {}

    record MadeFrom(JobId template) {}

    /** Only version 1 has a fingerprint. */
    record Asked(
            @Nullable String name,
            String queue,
            Map<String, String> labels,
            List<JobId> after,
            @Nullable String fingerprint) {}

    record GroupKey(String key) {}

    record Start(String startTime) {}

    record Cause(ErrorCode code) {}

    static Optional<JobSummary> ofFinished(byte[] json) {
        Skim skim = Json.read(json, Skim.class);
        return skim.status.isFinal() ? Optional.of(skim.summary()) : Optional.empty();
    }

    private JobSummary summary() {
        Asked asked = submission.request;
        return new JobSummary(
                new JobOutline(
                        submission.jobId,
                        submission.sequence,
                        status,
                        submission.type,
                        Instant.parse(submission.time),
                        submission.rerunOf,
                        error == null ? null : error.code,
                        0),
                submission.requestId,
                asked == null
                        ? requireNonNullElse(submission.rejected, Naming.NONE)
                        : new Naming(asked.name, asked.labels),
                asked == null ? null : asked.queue,
                attempts.isEmpty() ? null : Instant.parse(attempts.get(0).startTime),
                Instant.parse(requireNonNull(finishTime)),
                asked == null
                        ? List.of()
                        : asked.after.stream()
                                .map(id -> submission.substitutes.getOrDefault(id.value(), id))
                                .toList(),
                groupKey(asked),
                Optional.ofNullable(submission.occasion)
                        .map(Cue::run)
                        .map(MadeFrom::template)
                        .orElse(null),
                submission.occasion != null && submission.occasion.pipeline != null);
    }

    private @Nullable String groupKey(@Nullable Asked asked) {
        if (submission.rerunOf != null && asked != null && asked.fingerprint != null) {
            return VersionOne.groupKey(asked.fingerprint, submission.time);
        }
        return submission.group == null ? null : submission.group.key;
    }
}
