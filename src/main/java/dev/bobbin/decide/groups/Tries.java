package dev.bobbin.decide.groups;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.Lineage;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds, among a job and its reruns, the one that stands for their work now. */
public final class Tries {
    private final Lineage jobs;

    public Tries(Lineage jobs) {
        this.jobs = jobs;
    }

    /** The tries that a rerun of this job replaces. For a job that succeeded, that is only the job itself. */
    List<JobOutline> redoneWith(JobOutline job) {
        return job.status() == JobStatus.SUCCEEDED ? List.of(job) : jobs.triesOf(job);
    }

    /** The id of the job's latest try, or the same id if the job is not remembered. */
    JobId latestOf(JobId id) {
        return jobs.outline(id).map(this::latestOf).map(JobOutline::id).orElse(id);
    }

    /** The newest try that is active or has succeeded, even if a later one failed. If all failed, the newest of them. */
    JobOutline latestOf(JobOutline job) {
        if (!job.status().isFinal()) {
            return job;
        }
        List<JobOutline> tries = redoneWith(job);
        List<JobOutline> hopeful = tries.stream()
                .filter(run -> !run.status().isFinal() || run.status() == JobStatus.SUCCEEDED)
                .toList();
        return requireNonNull(Iterables.getLast(hopeful.isEmpty() ? tries : hopeful));
    }

    /** Another try that has done this job's work since, or is doing it. */
    public Optional<JobOutline> redoneAs(JobOutline job) {
        JobOutline newest = newestOf(job);
        return Optional.of(newest.errorCode() == null ? newest : latestOf(job))
                .filter(done -> done.sequence() != job.sequence() && done.errorCode() == null);
    }

    /** The newest of all its reruns and theirs, whether or not those before it succeeded. */
    JobOutline newestOf(JobOutline job) {
        return Streams.stream(Traverser.forTree(jobs::rerunsOf).breadthFirst(job))
                .max(Comparator.comparingLong(JobOutline::sequence))
                .orElseThrow();
    }
}
