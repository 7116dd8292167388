package dev.bobbin.model.state;

import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The finished jobs that earlier decisions committed. No call takes time in proportion to their number. */
public interface Archive {
    Optional<JobState> finished(JobId id);

    /** Cheaper than {@link #finished}. */
    Optional<JobStatus> finalStatus(JobId id);

    /** The jobs that named this one in {@code after} and failed as DEPENDENCY_FAILED. */
    List<JobId> failedAfter(JobId id);

    /** As {@link Lineage#rerunIdsOf}, finished or not. */
    List<JobId> rerunIdsOf(JobId id);

    /** Oldest first. */
    List<JobId> finishedBefore(Instant time, int limit);

    /** Each tenant's oldest rejections, where it has more than {@code kept}. No back-pressure bounds those. */
    List<JobId> rejectionsBeyond(int kept, int limit);
}
