package dev.bobbin.rest;

import dev.bobbin.decide.groups.Tries;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Lineage;
import org.jspecify.annotations.Nullable;

/** The rerun that has done a job's work since, or is doing it. */
record Redo(JobId jobId, JobStatus status) {
    static @Nullable Redo of(JobState job, Lineage jobs) {
        return job.status().isFinal()
                ? new Tries(jobs)
                        .redoneAs(JobOutline.of(job))
                        .map(done -> new Redo(done.id(), done.status()))
                        .orElse(null)
                : null;
    }
}
