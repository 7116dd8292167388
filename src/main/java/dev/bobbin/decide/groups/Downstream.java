package dev.bobbin.decide.groups;

import com.google.common.collect.Iterables;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.Lineage;
import dev.bobbin.model.state.StepState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * The jobs that failed as DEPENDENCY_FAILED because of one job or of its reruns, directly or through others.
 *
 * @param failed the jobs that have not been rerun since, in order of arrival. A pipeline stands for its steps.
 * @param redone one of those that have, if there is any
 */
public record Downstream(List<JobOutline> failed, Optional<JobOutline> redone) {
    /** {@code failedAfter} gives the jobs that named one in {@code after} and failed because of it. */
    public static Downstream of(JobOutline target, Lineage jobs, Function<JobId, List<JobOutline>> failedAfter) {
        Set<JobId> seen = new HashSet<>();
        Set<JobId> steps = new HashSet<>();
        List<JobOutline> found = new ArrayList<>();
        Optional<JobOutline> redone = Optional.empty();
        Deque<JobOutline> open = new ArrayDeque<>();
        BiConsumer<JobOutline, List<JobOutline>> follow = (job, itsTries) -> {
            List<JobOutline> ofSteps = triesOfSteps(job, jobs);
            ofSteps.forEach(step -> steps.add(step.id()));
            for (JobOutline cause : Iterables.concat(itsTries, ofSteps)) {
                seen.add(cause.id());
                open.addAll(failedAfter.apply(cause.id()));
            }
        };
        follow.accept(target, new Tries(jobs).redoneWith(target));
        while (!open.isEmpty()) {
            JobOutline next = open.pop();
            if (seen.contains(next.id())) {
                continue;
            }
            List<JobOutline> tries = jobs.triesOf(next);
            JobOutline latest = tries.get(tries.size() - 1);
            if (latest.errorCode() == ErrorCode.DEPENDENCY_FAILED) {
                found.add(latest);
                follow.accept(latest, tries);
            } else {
                tries.forEach(run -> seen.add(run.id()));
                redone = Optional.of(latest);
            }
        }
        found.removeIf(job -> steps.contains(job.id()));
        found.sort(Comparator.comparingLong(JobOutline::sequence));
        return new Downstream(found, redone);
    }

    private static List<JobOutline> triesOfSteps(JobOutline job, Lineage jobs) {
        return !RequestTypes.PIPELINE.equals(job.type())
                ? List.of()
                : jobs.find(job.id()).map(StepState::allOf).orElse(List.of()).stream()
                        .flatMap(step -> jobs.outline(step.jobId()).stream())
                        .flatMap(step -> new Tries(jobs).redoneWith(step).stream())
                        .toList();
    }
}
