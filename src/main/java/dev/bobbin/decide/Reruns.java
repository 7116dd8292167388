package dev.bobbin.decide;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.bobbin.job.Action;
import dev.bobbin.job.Command;
import dev.bobbin.job.ErrorCode;
import dev.bobbin.job.JobError;
import dev.bobbin.job.JobException;
import dev.bobbin.job.JobId;
import dev.bobbin.job.JobState;
import dev.bobbin.job.JobStatus;
import dev.bobbin.job.Submission;
import dev.bobbin.job.Texts;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Works out the jobs that a rerun starts. */
final class Reruns {
    private static final int ID_PREFIX_LENGTH = 70;

    private final Board board;

    Reruns(Board board) {
        this.board = board;
    }

    /** The rerun of the target comes first. Nothing is put on the board. */
    List<JobState> plan(Command command, Action.Rerun rerun, Instant now) {
        JobState target = rerunnable(rerun);
        JobId rootId = command.newJobId();
        List<JobState> originals = new ArrayList<>(List.of(target));
        Map<JobId, JobId> newIds = new HashMap<>(Map.of(target.id(), rootId));
        if (rerun.downstream()) {
            originals.addAll(downstreamOf(target));
            for (JobState original : originals) {
                JobId id = newIds.getOrDefault(original.id(), downstreamId(original.id(), command));
                triesRedoneWith(original).forEach(run -> newIds.put(run.id(), id));
            }
        }
        List<JobState> reruns = new ArrayList<>();
        for (JobState original : originals) {
            Map<String, JobId> substitutes = new TreeMap<>();
            for (JobId named : original.request().after()) {
                JobId awaited = original.resolve(named);
                JobId current = requireNonNullElseGet(newIds.get(awaited), () -> latestTryOf(awaited));
                if (!current.equals(named)) {
                    substitutes.put(named.value(), current);
                }
            }
            reruns.add(JobState.pending(new Submission(
                    requireNonNull(newIds.get(original.id())),
                    board.takeSequence(),
                    now,
                    reruns.isEmpty() ? command.requestId() : null,
                    original.request().type(),
                    original.request().withFingerprint(rerun.fingerprint()),
                    original.id(),
                    substitutes,
                    command.raw().traceHeaders())));
        }
        return reruns;
    }

    private JobState rerunnable(Action.Rerun rerun) {
        JobState target = board.find(rerun.target())
                .orElseThrow(() ->
                        new JobException(JobError.jobNotFound(rerun.target().value())));
        String id = Texts.quote(target.id());
        if (target.status() == JobStatus.REJECTED) {
            throw new JobException(ErrorCode.CONFLICT, id + " is a rejection. Correct the request and send it again.");
        }
        if (!target.status().isFinal()) {
            throw new JobException(
                    ErrorCode.CONFLICT, id + " is still " + target.status() + ". Wait for it to end, or cancel it.");
        }
        if (target.failedAs(ErrorCode.OUTCOME_UNKNOWN) && !rerun.force()) {
            throw new JobException(
                    ErrorCode.CONFLICT, id + " may have run to its end. Check its output, then rerun it with 'force'.");
        }
        return target;
    }

    /** The rerun of a success is new work, and stands in for no earlier try. */
    private List<JobState> triesRedoneWith(JobState job) {
        return job.status() == JobStatus.SUCCEEDED ? List.of(job) : board.triesOf(job);
    }

    /** A dependency that failed may have been rerun since. */
    private JobId latestTryOf(JobId dependency) {
        return board.statusOf(dependency)
                .filter(status -> status.isFinal() && status != JobStatus.SUCCEEDED)
                .flatMap(failed -> board.find(dependency))
                .map(job -> mostPromising(board.triesOf(job)).id())
                .orElse(dependency);
    }

    /** A rerun too many, which failed, does not hide the one that did the work. */
    private static JobState mostPromising(List<JobState> tries) {
        List<JobState> hopeful = tries.stream()
                .filter(job -> !job.status().isFinal() || job.status() == JobStatus.SUCCEEDED)
                .toList();
        return last(hopeful.isEmpty() ? tries : hopeful);
    }

    /** What failed for want of any try at the target's work and has not been rerun since, in order of arrival. */
    private List<JobState> downstreamOf(JobState target) {
        Set<JobId> seen = new HashSet<>();
        List<JobState> found = new ArrayList<>();
        Optional<JobState> redone = Optional.empty();
        Deque<JobState> open = new ArrayDeque<>();
        for (JobState run : triesRedoneWith(target)) {
            seen.add(run.id());
            open.addAll(board.failedAfter(run));
        }
        while (!open.isEmpty()) {
            JobState next = open.pop();
            if (seen.contains(next.id())) {
                continue;
            }
            List<JobState> tries = board.triesOf(next);
            tries.forEach(run -> seen.add(run.id()));
            JobState latest = last(tries);
            if (latest.failedAs(ErrorCode.DEPENDENCY_FAILED)) {
                found.add(latest);
                tries.forEach(run -> open.addAll(board.failedAfter(run)));
            } else {
                redone = Optional.of(latest);
            }
        }
        if (found.isEmpty() && redone.isPresent()) {
            throw new JobException(
                    ErrorCode.CONFLICT,
                    "The jobs that failed because of " + Texts.quote(target.id())
                            + " have been rerun already, one as "
                            + Texts.quote(redone.get().id()) + " ("
                            + redone.get().status()
                            + "). To run this job alone again, leave out 'downstream'.");
        }
        found.sort(Comparator.comparingLong(JobState::sequence));
        return found;
    }

    private static JobState last(List<JobState> jobs) {
        return jobs.get(jobs.size() - 1);
    }

    /** The original's id with a suffix, so that people can still tell the jobs apart. */
    private static JobId downstreamId(JobId original, Command command) {
        String hash =
                JobId.generated("r", command.origin().seed() + "/" + original).value();
        String stem = original.stem(ID_PREFIX_LENGTH);
        return new JobId(stem + ".r" + hash.substring(hash.length() - 8)).within(original.tenant());
    }
}
