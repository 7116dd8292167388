package dev.bobbin.model.result;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Occasion;
import dev.bobbin.model.request.TemplateRun;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.Interventions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.model.state.Submission;
import dev.bobbin.model.state.Usage;
import dev.bobbin.model.state.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What users see of a job: on the results and events topics, and over REST. */
public record JobExecutionResult(
        int schemaVersion,
        JobId jobId,
        @Nullable String requestId,
        String tenant,
        @Nullable String type,
        @Nullable String name,
        JobStatus status,
        int attempt,
        @Nullable EngineKind engine,
        @Nullable String queue,
        double progress,
        Instant submitTime,
        @Nullable Instant startTime,
        @Nullable Instant finishTime,
        @Nullable Long durationMs,
        List<String> applicationIds,
        @Nullable String trackingUrl,
        @Nullable String outputPath,
        Map<String, Long> counters,
        @Nullable Usage usage,
        @JsonAnyGetter Map<String, JsonNode> details,
        List<String> warnings,
        Map<String, String> labels,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> waitingFor,
        @Nullable ErrorCode stopping,
        @Nullable JobId rerunOf,
        @Nullable JobId pipeline,
        @Nullable String template,
        @Nullable Integer templateVersion,
        @Nullable Instant nominalTime,
        @Nullable String submittedBy,
        @Nullable String cancelledBy,
        @Nullable String abandonedBy,
        @Nullable JobError error,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<WaitSummary> waits,
        @Nullable JsonText request,
        @Nullable List<AttemptSummary> attempts) {

    public static final int SCHEMA_VERSION = 1;

    /** One attempt, in REST's answer for a single job. */
    public record AttemptSummary(
            int attempt,
            Instant startTime,
            @Nullable Instant finishTime,
            @Nullable String applicationId,
            @Nullable String trackingUrl,
            @Nullable JobError error) {

        static AttemptSummary of(Attempt attempt) {
            Failure failure = attempt.failure();
            return new AttemptSummary(
                    attempt.number(),
                    attempt.startTime(),
                    attempt.finishTime(),
                    applicationIdOf(attempt),
                    attempt.trackingUrl(),
                    failure == null ? null : failure.error());
        }
    }

    public static JobExecutionResult of(JobState job, List<Wait> waits) {
        return build(job, waits, false);
    }

    /** With the request, each attempt, and the waits as objects. */
    public static JobExecutionResult detailed(JobState job, List<Wait> waits) {
        return build(job, waits, true);
    }

    private static JobExecutionResult build(JobState job, List<Wait> waits, boolean detailed) {
        Submission submission = job.submission();
        JobRequest request = submission.request();
        Instant start = job.startTime();
        Instant finish = job.finishTime();
        Interventions interventions = job.interventions();
        // While a job is publishing, its output is not there yet.
        Outcome outcome = job.status().isFinal() || !job.runsWork()
                ? job.outcome()
                : Outcome.ofCounters(job.outcome().counters());
        return new JobExecutionResult(
                SCHEMA_VERSION,
                job.id(),
                submission.requestId(),
                job.id().tenant(),
                submission.type(),
                submission.naming().name(),
                job.status(),
                job.attempts().size(),
                request == null || !job.runsWork() ? null : job.engine(),
                request == null || !job.runsWork() ? null : request.queue(),
                job.progress(),
                submission.time(),
                start,
                finish,
                start == null || finish == null
                        ? null
                        : Duration.between(start, finish).toMillis(),
                applicationIds(job),
                job.attempts().isEmpty() ? null : job.attempt().trackingUrl(),
                outcome.outputPath(),
                outcome.counters(),
                job.status().isFinal() ? job.usage().orElse(null) : null,
                outcome.details(),
                outcome.warnings(),
                submission.naming().labels(),
                WaitSummary.textsOf(waits),
                reasonToStop(job),
                submission.rerunOf(),
                submission.pipeline().orElse(null),
                submission.run().map(run -> run.template().name()).orElse(null),
                submission.run().map(TemplateRun::version).orElse(null),
                Optional.ofNullable(submission.occasion()).map(Occasion::time).orElse(null),
                submission.submittedBy(),
                interventions == null ? null : interventions.cancelledBy(),
                interventions == null ? null : interventions.abandonedBy(),
                job.error(),
                detailed ? waits.stream().map(WaitSummary::of).toList() : List.of(),
                detailed && request != null ? request.asSent() : null,
                detailed ? job.attempts().stream().map(AttemptSummary::of).toList() : null);
    }

    private static @Nullable ErrorCode reasonToStop(JobState job) {
        Failure reason = job.phase() == Attempt.Phase.STOPPING ? job.attempt().failure() : null;
        return reason == null ? null : reason.error().code();
    }

    private static List<String> applicationIds(JobState job) {
        List<String> ids = new ArrayList<>();
        for (Attempt attempt : job.attempts()) {
            String id = applicationIdOf(attempt);
            if (id != null) {
                ids.add(id);
            }
        }
        ids.addAll(job.outcome().children());
        return ids;
    }

    private static @Nullable String applicationIdOf(Attempt attempt) {
        Launch launch = attempt.launch();
        return launch == null ? null : launch.applicationId();
    }
}
