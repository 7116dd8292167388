package dev.bobbin.decide.groups;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.Lineage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What failed for want of any try at one job's work.
 *
 * @param failed the jobs that have not been rerun since, in order of arrival
 * @param redone one of those that have, if there is any
 */
public record Downstream(List<JobOutline> failed, Optional<JobOutline> redone) {
    /** {@code failedAfter} gives the jobs that named one in {@code after} and failed because of it. */
    public static Downstream of(JobOutline target, Lineage jobs, Function<JobId, List<JobOutline>> failedAfter) {
        Set<JobId> seen = new HashSet<>();
        List<JobOutline> found = new ArrayList<>();
        Optional<JobOutline> redone = Optional.empty();
        Deque<JobOutline> open = new ArrayDeque<>();
        for (JobOutline run : triesRedoneWith(target, jobs)) {
            seen.add(run.id());
            open.addAll(failedAfter.apply(run.id()));
        }
        while (!open.isEmpty()) {
            JobOutline next = open.pop();
            if (seen.contains(next.id())) {
                continue;
            }
            List<JobOutline> tries = jobs.triesOf(next);
            tries.forEach(run -> seen.add(run.id()));
            JobOutline latest = tries.get(tries.size() - 1);
            if (latest.errorCode() == ErrorCode.DEPENDENCY_FAILED) {
                found.add(latest);
                tries.forEach(run -> open.addAll(failedAfter.apply(run.id())));
            } else {
                redone = Optional.of(latest);
            }
        }
        found.sort(Comparator.comparingLong(JobOutline::sequence));
        return new Downstream(found, redone);
    }

    /** The rerun of a success is new work, and stands in for no earlier try. */
    static List<JobOutline> triesRedoneWith(JobOutline job, Lineage jobs) {
        return job.status() == JobStatus.SUCCEEDED ? List.of(job) : jobs.triesOf(job);
    }
}
