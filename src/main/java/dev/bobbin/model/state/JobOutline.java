package dev.bobbin.model.state;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is known of any remembered job without reading the ledger.
 *
 * @param storedBytes the size of a finished job's record, if it has been written
 */
public record JobOutline(
        JobId id,
        long sequence,
        JobStatus status,
        @Nullable String type,
        Instant submitTime,
        @Nullable JobId rerunOf,
        @Nullable ErrorCode errorCode,
        int storedBytes) {

    public static JobOutline of(JobState job) {
        Submission submission = job.submission();
        JobError error = job.error();
        return new JobOutline(
                job.id(),
                job.sequence(),
                job.status(),
                submission.type(),
                submission.time(),
                submission.rerunOf(),
                error == null ? null : error.code(),
                0);
    }
}
