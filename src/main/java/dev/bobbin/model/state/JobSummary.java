package dev.bobbin.model.state;

import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Naming;
import dev.bobbin.model.request.TemplateRun;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the index and the metrics take from a job. A replica that starts reads no more than this of a finished one.
 *
 * @param queue absent for a rejection
 * @param dependencies with a rerun's substitutes
 */
public record JobSummary(
        JobOutline outline,
        @Nullable String requestId,
        Naming naming,
        @Nullable String queue,
        @Nullable Instant startTime,
        @Nullable Instant finishTime,
        List<JobId> dependencies,
        @Nullable String groupKey,
        @Nullable JobId template,
        boolean isStep) {

    public static JobSummary of(JobState job) {
        Submission submission = job.submission();
        JobRequest request = submission.request();
        Group group = submission.group();
        return new JobSummary(
                JobOutline.of(job),
                submission.requestId(),
                submission.naming(),
                request == null ? null : request.queue(),
                job.startTime(),
                job.finishTime(),
                job.dependencies(),
                group == null ? null : group.key(),
                submission.run().map(TemplateRun::template).orElse(null),
                submission.pipeline().isPresent());
    }

    public JobId id() {
        return outline.id();
    }

    public JobStatus status() {
        return outline.status();
    }
}
