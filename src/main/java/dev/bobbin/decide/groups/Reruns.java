package dev.bobbin.decide.groups;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.bobbin.decide.jobs.Board;
import dev.bobbin.decide.jobs.Journal;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.state.Backlog;
import dev.bobbin.model.state.Group;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Submission;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Works out the group of jobs that a rerun starts. */
public final class Reruns {
    private static final int ID_PREFIX_LENGTH = 70;

    private final Board board;
    private final Journal journal;
    private final Limits limits;

    public Reruns(Board board, Journal journal, Limits limits) {
        this.board = board;
        this.journal = journal;
        this.limits = limits;
    }

    /** The rerun of the target comes first. Nothing is put on the board. */
    public List<JobState> plan(Command command, Action.Rerun rerun, Instant now) {
        JobOutline target = rerunnable(rerun);
        List<JobOutline> originals = new ArrayList<>(List.of(target));
        Map<JobId, JobId> newIds = new HashMap<>(Map.of(target.id(), command.newJobId()));
        if (rerun.downstream()) {
            originals.addAll(downstreamOf(target));
            for (JobOutline original : originals) {
                JobId id = newIds.getOrDefault(original.id(), downstreamId(original.id(), command));
                Downstream.triesRedoneWith(original, journal).forEach(run -> newIds.put(run.id(), id));
            }
        }
        Group group = new Group(String.valueOf(board.nextSequence()), rerun);
        Backlog backlog = board.occupancy().backlogOf(command.tenant());
        List<JobState> reruns = new ArrayList<>();
        for (JobOutline outline : originals) {
            JobState original = journal.find(outline.id()).orElseThrow();
            // As they are read, since a group can hold more than the heap.
            backlog = backlog.plus(1, original.request().heapBytes());
            if (limits.refusalOf(backlog, 0).isPresent()) {
                throw new JobException(
                        ErrorCode.TOO_MANY_JOBS,
                        "The " + originals.size() + " jobs of this rerun do not fit the tenant's share of"
                                + " bobbin.max-waiting-size. Rerun them in parts without 'downstream', or raise that setting.");
            }
            reruns.add(JobState.pending(Submission.of(
                            requireNonNull(newIds.get(original.id())),
                            board.takeSequence(),
                            now,
                            reruns.isEmpty() ? command.requestId() : null,
                            original.request(),
                            command.raw().traceHeaders())
                    .sentBy(command.sender())
                    .asRerun(original.id(), substitutesFor(original, newIds), group)));
        }
        return reruns;
    }

    private Map<String, JobId> substitutesFor(JobState original, Map<JobId, JobId> newIds) {
        Map<String, JobId> substitutes = new TreeMap<>();
        for (JobId named : original.request().after()) {
            JobId awaited = original.resolve(named);
            JobId current = requireNonNullElseGet(newIds.get(awaited), () -> latestTryOf(awaited));
            if (!current.equals(named)) {
                substitutes.put(named.value(), current);
            }
        }
        return substitutes;
    }

    private JobOutline rerunnable(Action.Rerun rerun) {
        JobOutline target = journal.outline(rerun.target())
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
        if (target.errorCode() == ErrorCode.OUTCOME_UNKNOWN && !rerun.force()) {
            throw new JobException(
                    ErrorCode.CONFLICT, id + " may have run to its end. Check its output, then rerun it with 'force'.");
        }
        return target;
    }

    /** A dependency that failed may have been rerun since. */
    private JobId latestTryOf(JobId dependency) {
        return journal.outline(dependency)
                .filter(job -> job.status().isFinal() && job.status() != JobStatus.SUCCEEDED)
                .map(job -> mostPromising(journal.triesOf(job)).id())
                .orElse(dependency);
    }

    /** A rerun too many, which failed, does not hide the one that did the work. */
    private static JobOutline mostPromising(List<JobOutline> tries) {
        List<JobOutline> hopeful = tries.stream()
                .filter(job -> !job.status().isFinal() || job.status() == JobStatus.SUCCEEDED)
                .toList();
        return last(hopeful.isEmpty() ? tries : hopeful);
    }

    /** What failed for want of any try at the target's work and has not been rerun since, in order of arrival. */
    private List<JobOutline> downstreamOf(JobOutline target) {
        Downstream downstream = Downstream.of(target, journal, journal::failedAfter);
        List<JobOutline> found = downstream.failed();
        Optional<JobOutline> redone = downstream.redone();
        if (found.isEmpty() && redone.isPresent()) {
            throw new JobException(
                    ErrorCode.CONFLICT,
                    "The jobs that failed because of " + Texts.quote(target.id()) + " have been rerun already, one as "
                            + Texts.quote(redone.get().id()) + " ("
                            + redone.get().status()
                            + "). To run this job alone again, leave out 'downstream'.");
        }
        return found;
    }

    private static JobOutline last(List<JobOutline> jobs) {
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
