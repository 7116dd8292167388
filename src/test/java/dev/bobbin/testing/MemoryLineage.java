package dev.bobbin.testing;

import dev.bobbin.model.JobId;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Lineage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The jobs that a ledger would remember. */
public final class MemoryLineage implements Lineage {
    private final Map<JobId, JobState> jobs = new ConcurrentHashMap<>();

    public void put(JobState job) {
        jobs.put(job.id(), job);
    }

    public void forget(JobId id) {
        jobs.remove(id);
    }

    /** As when the retention has passed. */
    public void forgetFinished() {
        jobs.values().removeIf(job -> job.status().isFinal());
    }

    @Override
    public Optional<JobOutline> outline(JobId id) {
        return find(id).map(JobOutline::of);
    }

    @Override
    public Optional<JobState> find(JobId id) {
        return Optional.ofNullable(jobs.get(id));
    }

    @Override
    public List<JobId> rerunIdsOf(JobId id) {
        return jobs.values().stream()
                .filter(job -> id.equals(job.submission().rerunOf()))
                .map(JobState::id)
                .toList();
    }
}
