package dev.bobbin.model.state;

import dev.bobbin.model.JobStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of an active job that changes. It is stored apart, so that a change costs the same for any request. */
public record JobProgress(
        long sequence,
        JobStatus status,
        List<Attempt> attempts,
        double progress,
        List<Wait> waits,
        Outcome outcome,
        @Nullable Interventions interventions) {

    public static JobProgress of(JobState job) {
        return new JobProgress(
                job.sequence(),
                job.status(),
                job.attempts(),
                job.progress(),
                job.waits(),
                job.outcome(),
                job.interventions());
    }

    public JobState appliedTo(JobState job) {
        return new JobState(job.submission(), status, attempts, progress, waits, outcome, null, null, interventions);
    }
}
