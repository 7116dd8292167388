package dev.bobbin.model.state;

import dev.bobbin.model.JobId;
import java.time.Instant;
import java.util.List;

/** The jobs that earlier decisions committed. No call takes time in proportion to their number. */
public interface Archive extends Lineage {
    /** The jobs that named this one in {@code after} and failed as DEPENDENCY_FAILED. */
    List<JobId> failedAfter(JobId id);

    /** Oldest first. */
    List<JobId> finishedBefore(Instant time, int limit);

    /** Each tenant's oldest rejections, where it has more than {@code kept}. */
    List<JobId> rejectionsBeyond(int kept, int limit);

    /** The heap that the index of a tenant's jobs takes. */
    long rememberedBytes(String tenant);
}
