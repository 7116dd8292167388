package dev.bobbin.rest;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bobbin.ledger.index.JobIndex;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.result.JobExecutionResult;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * REST's answer about one job.
 *
 * @param dependencies the jobs that it runs after, with a rerun's substitutes
 * @param stuck whether only an admin can end it
 * @param downstream only in the answer to a rerun: the other jobs that it started
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
record JobAnswer(
        @JsonUnwrapped JobExecutionResult result,
        List<JobId> reruns,
        @Nullable Redo redoneAs,
        List<JobId> dependencies,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean stuck,
        List<JobId> downstream) {
    static byte[] json(JobState job, JobIndex jobs, List<JobId> downstream) {
        return Json.write(new JobAnswer(
                JobExecutionResult.detailed(job, jobs.occupancy().waitsOf(job)),
                jobs.rerunsOf(JobOutline.of(job)).stream().map(JobOutline::id).toList(),
                Redo.of(job, jobs),
                job.dependencies(),
                job.isStuck(),
                downstream));
    }
}
