package dev.bobbin.decide.jobs;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.state.Archive;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Lineage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The batch that is being decided, laid over the archive, so that each decision sees those before it. */
public final class Journal implements Lineage {
    private static final int MAX_FORGOTTEN_AT_ONCE = 2_000;
    private static final long BYTES_OF_A_REJECTION = 2_000;
    /** Of the finished jobs that a batch has read back, and of the jobs that it has made from templates and pipelines. */
    private static final long MAX_BYTES_HELD = 4 << 20;

    private final Archive archive;
    private final SetMultimap<JobId, JobId> reruns = LinkedHashMultimap.create();
    private final SetMultimap<JobId, JobId> failedAfter = LinkedHashMultimap.create();
    private Decisions decisions = new Decisions();
    private long bytesHeld;

    public Journal(Archive archive) {
        this.archive = archive;
    }

    void put(JobState job, boolean isNew) {
        decisions.put(job, isNew);
        if (isNew && job.submission().occasion() != null) {
            // Such jobs can be far larger than the commands that made them.
            bytesHeld += Optional.ofNullable(job.submission().request())
                    .map(JobRequest::heapBytes)
                    .orElse(BYTES_OF_A_REJECTION);
        }
        Optional.ofNullable(job.submission().rerunOf()).ifPresent(original -> reruns.put(original, job.id()));
        if (job.failedAs(ErrorCode.DEPENDENCY_FAILED)) {
            job.dependencies().forEach(dependency -> failedAfter.put(dependency, job.id()));
        }
    }

    public Decisions decisions() {
        return decisions;
    }

    @Override
    public Optional<JobOutline> outline(JobId id) {
        JobState changed = decisions.jobs().get(id);
        return changed == null ? archive.outline(id) : Optional.of(JobOutline.of(changed));
    }

    @Override
    public Optional<JobState> find(JobId id) {
        JobState changed = decisions.jobs().get(id);
        if (changed != null) {
            return Optional.of(changed);
        }
        bytesHeld += archive.outline(id).map(JobOutline::storedBytes).orElse(0);
        return archive.find(id);
    }

    @Override
    public List<JobId> rerunIdsOf(JobId id) {
        return Stream.concat(archive.rerunIdsOf(id).stream(), reruns.get(id).stream())
                .distinct()
                .toList();
    }

    /** The jobs that failed for want of this one. */
    public List<JobOutline> failedAfter(JobId cause) {
        return Stream.concat(archive.failedAfter(cause).stream(), failedAfter.get(cause).stream())
                .distinct()
                .flatMap(id -> outline(id).stream())
                .toList();
    }

    public long rememberedBytes(String tenant) {
        return archive.rememberedBytes(tenant);
    }

    /** Whether the batch should be committed before another command is decided. */
    public boolean isHeavy() {
        return bytesHeld > MAX_BYTES_HELD;
    }

    /** Forgets the jobs whose time is over, and hands the batch on. */
    public Decisions close(Limits limits, Instant now) {
        archive.finishedBefore(now.minus(limits.retention()), MAX_FORGOTTEN_AT_ONCE)
                .forEach(decisions::forget);
        archive.rejectionsBeyond(limits.maxRejections(), MAX_FORGOTTEN_AT_ONCE).forEach(decisions::forget);
        Decisions made = decisions;
        decisions = new Decisions();
        reruns.clear();
        failedAfter.clear();
        bytesHeld = 0;
        return made;
    }
}
