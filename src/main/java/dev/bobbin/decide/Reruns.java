package dev.bobbin.decide;

import static java.util.Objects.requireNonNull;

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
            for (JobState job : downstreamOf(target)) {
                originals.add(job);
                newIds.put(job.id(), downstreamId(job.id(), command));
            }
        }
        List<JobState> reruns = new ArrayList<>();
        for (JobState original : originals) {
            Map<String, JobId> substitutes = new TreeMap<>();
            for (JobId named : original.request().after()) {
                JobId current = newIds.getOrDefault(original.resolve(named), original.resolve(named));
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
                    ErrorCode.CONFLICT,
                    id + " may have run to its end. Check its output, then rerun it with \"force\": true.");
        }
        return target;
    }

    /** In their order of arrival. Where a job and its own rerun both failed, only the rerun is taken. */
    private List<JobState> downstreamOf(JobState target) {
        Map<JobId, JobState> found = new HashMap<>();
        Deque<JobState> open = new ArrayDeque<>(List.of(target));
        while (!open.isEmpty()) {
            List<JobState> failed = board.failedAfter(open.pop());
            Set<JobId> superseded = new HashSet<>();
            failed.forEach(
                    job -> Optional.ofNullable(job.submission().rerunOf()).ifPresent(superseded::add));
            for (JobState job : failed) {
                if (!superseded.contains(job.id())
                        && !job.id().equals(target.id())
                        && found.putIfAbsent(job.id(), job) == null) {
                    open.push(job);
                }
            }
        }
        return found.values().stream()
                .sorted(Comparator.comparingLong(JobState::sequence))
                .toList();
    }

    /** The original's id with a suffix, so that people can still tell the jobs apart. */
    private static JobId downstreamId(JobId original, Command command) {
        String hash =
                JobId.generated("r", command.origin().seed() + "/" + original).value();
        String stem = original.name().substring(0, Math.min(original.name().length(), ID_PREFIX_LENGTH));
        return new JobId(stem + ".r" + hash.substring(hash.length() - 8)).within(original.tenant());
    }
}
