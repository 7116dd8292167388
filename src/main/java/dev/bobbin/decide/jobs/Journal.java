package dev.bobbin.decide.jobs;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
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
    /** Of finished jobs that were read back, which the batch holds until it is committed. */
    private static final long MAX_STORED_BYTES = 4 << 20;

    private final Archive archive;
    private final SetMultimap<JobId, JobId> reruns = LinkedHashMultimap.create();
    private final SetMultimap<JobId, JobId> failedAfter = LinkedHashMultimap.create();
    private Decisions decisions = new Decisions();
    private long storedBytesRead;

    public Journal(Archive archive) {
        this.archive = archive;
    }

    void put(JobState job, boolean isNew) {
        decisions.put(job, isNew);
        Optional.ofNullable(job.submission().rerunOf()).ifPresent(original -> reruns.put(original, job.id()));
        if (job.failedAs(ErrorCode.DEPENDENCY_FAILED)) {
            job.dependencies().forEach(dependency -> failedAfter.put(dependency, job.id()));
        }
    }

    Decisions decisions() {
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
        storedBytesRead += archive.outline(id).map(JobOutline::storedBytes).orElse(0);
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

    long rememberedBytes(String tenant) {
        return archive.rememberedBytes(tenant);
    }

    /** Whether the batch should be committed before another command is decided. */
    public boolean isHeavy() {
        return storedBytesRead > MAX_STORED_BYTES;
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
        storedBytesRead = 0;
        return made;
    }
}
