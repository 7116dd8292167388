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

    /** The rerun of a success is new work, and stands in for no earlier try. */
    List<JobOutline> redoneWith(JobOutline job) {
        return job.status() == JobStatus.SUCCEEDED ? List.of(job) : jobs.triesOf(job);
    }

    /** A job that failed may have been rerun since. */
    JobId latestOf(JobId id) {
        return jobs.outline(id).map(this::latestOf).map(JobOutline::id).orElse(id);
    }

    /** A rerun too many, which failed, does not hide the one that did the work. */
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
