package dev.bobbin.ledger.index;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.JobSummary;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One job in memory. A finished one takes about 200 bytes, whatever its size: the rest stays in the ledger. */
final class IndexEntry {
    private static final Interner<String> TYPES = Interners.newWeakInterner();
    private static final int BYTES_OF_ANY = 200;
    private static final int BYTES_OF_AN_ARRAY = 20;
    private static final int BYTES_OF_A_LINK = 350;

    /** What few jobs have. */
    record Links(
            @Nullable JobId rerunOf,
            @Nullable String groupKey,
            List<JobId> failedAfter,
            @Nullable String rejectedRequestId) {
        static final Links NONE = new Links(null, null, List.of(), null);
    }

    final String id;
    final long sequence;
    final JobStatus status;
    final @Nullable String type;
    final @Nullable ErrorCode errorCode;
    final boolean isStep;
    final long submitMillis;
    final long finishMillis;
    /** See {@link JobFilter#tagsOf}. */
    final int[] tags;

    /** See {@link JobSearch#indexed}. */
    final byte @Nullable [] searchText;

    final Links links;
    /** Null once the job has finished. */
    final @Nullable JobState active;

    final long offset;
    final int storedBytes;

    IndexEntry(JobSummary job, @Nullable JobState active, long offset, int storedBytes) {
        JobOutline outline = job.outline();
        Instant finishTime = job.finishTime();
        this.id = job.id().value();
        this.sequence = outline.sequence();
        this.status = job.status();
        this.type = outline.type() == null ? null : TYPES.intern(outline.type());
        this.errorCode = outline.errorCode();
        this.isStep = job.isStep();
        this.submitMillis = outline.submitTime().toEpochMilli();
        this.finishMillis = finishTime == null ? 0 : finishTime.toEpochMilli();
        this.tags = JobFilter.tagsOf(job);
        this.searchText = JobSearch.indexed(job.naming());
        Links own = new Links(
                outline.rerunOf(),
                job.groupKey(),
                errorCode == ErrorCode.DEPENDENCY_FAILED ? job.dependencies() : List.of(),
                status == JobStatus.REJECTED ? job.requestId() : null);
        this.links = own.equals(Links.NONE) ? Links.NONE : own;
        this.active = active;
        this.offset = offset;
        this.storedBytes = storedBytes;
    }

    String tenant() {
        return JobId.tenantIn(id);
    }

    JobOutline outline() {
        return new JobOutline(
                new JobId(id),
                sequence,
                status,
                type,
                Instant.ofEpochMilli(submitMillis),
                links.rerunOf,
                errorCode,
                storedBytes);
    }

    /** With its places in the index's maps. */
    long heapBytes() {
        int linked =
                links.failedAfter.size() + (links.rerunOf == null ? 0 : 2) + (links.rejectedRequestId == null ? 0 : 1);
        int text = searchText == null || searchText.length == 0 ? 0 : BYTES_OF_AN_ARRAY + searchText.length;
        return BYTES_OF_ANY + id.length() + text + 4L * tags.length + (long) BYTES_OF_A_LINK * linked;
    }
}
