package dev.bobbin.model.state;

import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The remembered jobs, and which of them are reruns of which. */
public interface Lineage {
    Optional<JobOutline> outline(JobId id);

    /** A finished job may have to be read from the ledger. */
    Optional<JobState> find(JobId id);

    /** The jobs whose {@code rerunOf} is this id. Once a job is forgotten, its id can mean a later one. */
    List<JobId> rerunIdsOf(JobId id);

    /** Oldest first. */
    default List<JobOutline> rerunsOf(JobOutline job) {
        return rerunIdsOf(job.id()).stream()
                .flatMap(id -> outline(id).stream())
                .filter(rerun -> rerun.sequence() > job.sequence())
                .sorted(Comparator.comparingLong(JobOutline::sequence))
                .toList();
    }

    /**
     * The job and every other try at the same work, oldest first: all that reruns of unsuccessful jobs link. A rerun
     * of a job that succeeded is new work.
     */
    default List<JobOutline> triesOf(JobOutline job) {
        JobOutline first = job;
        for (Optional<JobOutline> earlier = unsuccessfulOriginal(first);
                earlier.isPresent();
                earlier = unsuccessfulOriginal(first)) {
            first = earlier.get();
        }
        List<JobOutline> tries = new ArrayList<>(List.of(first));
        for (int i = 0; i < tries.size(); i++) {
            if (tries.get(i).status() != JobStatus.SUCCEEDED) {
                tries.addAll(rerunsOf(tries.get(i)));
            }
        }
        tries.sort(Comparator.comparingLong(JobOutline::sequence));
        return tries;
    }

    private Optional<JobOutline> unsuccessfulOriginal(JobOutline job) {
        return Optional.ofNullable(job.rerunOf())
                .flatMap(this::outline)
                .filter(original -> original.sequence() < job.sequence() && original.status() != JobStatus.SUCCEEDED);
    }
}
