package dev.bobbin.decide.jobs;

import dev.bobbin.decide.groups.Reruns;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.InputFrom;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.ReadMark;
import dev.bobbin.model.state.Submission;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Decides on each command exactly once: a new job, a repeat, a cancel or a rejection. */
public final class Arrivals {
    private final Board board;
    private final Lifecycle lifecycle;
    private final Cancels cancels;
    private final Answers answers;
    private final Limits limits;
    private final Map<String, ReadMark> marks;

    public Arrivals(Board board, Lifecycle lifecycle, Cancels cancels, Limits limits, Map<String, ReadMark> marks) {
        this.board = board;
        this.lifecycle = lifecycle;
        this.cancels = cancels;
        this.answers = new Answers(board);
        this.limits = limits;
        this.marks = new HashMap<>(marks);
    }

    public void receive(Command command, Instant now) {
        if (command.origin() instanceof Origin.Kafka record && !isNextInItsPartition(record)) {
            return;
        }
        try {
            decide(command, now);
        } catch (JobException e) {
            answers.rejected(command, e.error(), now);
        }
    }

    private boolean isNextInItsPartition(Origin.Kafka record) {
        ReadMark mark = marks.getOrDefault(record.partitionKey(), ReadMark.NONE);
        if (mark.covers(record) || mark.isBehind(record)) {
            return false;
        }
        ReadMark advanced = mark.advanceTo(record);
        marks.put(record.partitionKey(), advanced);
        board.decisions().marks().put(record.partitionKey(), advanced);
        return true;
    }

    private void decide(Command command, Instant now) {
        Action action = command.action();
        if (action instanceof Action.Reject reject) {
            answers.rejected(command, reject.error(), now);
        } else if (action instanceof Action.Cancel cancel) {
            requireRecent(command, now);
            cancels.cancel(command, cancel.target(), now);
        } else if (action instanceof Action.Submit submit) {
            start(command, submit.request().fingerprint(), id -> List.of(newJob(id, command, submit, now)), now);
        } else if (action instanceof Action.Rerun rerun) {
            start(command, rerun.fingerprint(), id -> new Reruns(board).plan(command, rerun, now), now);
        }
    }

    private void start(Command command, String fingerprint, Function<JobId, List<JobState>> newJobs, Instant now) {
        JobId id = command.newJobId();
        Optional<JobState> existing = board.find(id);
        if (existing.isPresent()) {
            requireSameRequest(existing.get(), fingerprint);
            answers.repeated(command, existing.get());
            return;
        }
        requireRecent(command, now);
        // Any other request may have been acknowledged already, so the edges hold those back themselves.
        if (command.origin() instanceof Origin.Rest && command.requestId() != null && board.isFull(command.tenant())) {
            answers.refused(command, limits.tooManyJobs());
            return;
        }
        List<JobState> jobs = newJobs.apply(id);
        Optional<JobError> refusal = cycle(jobs.get(0), ErrorCode.INVALID_REQUEST)
                .or(() -> InputFrom.of(jobs.get(0)).flatMap(board::find).flatMap(InputFrom::refusalOf));
        if (refusal.isPresent()) {
            throw new JobException(refusal.get());
        }
        for (JobState job : jobs) {
            failEarlyReaders(job, now);
            cycle(job, ErrorCode.DEPENDENCY_FAILED)
                    .ifPresentOrElse(
                            error -> lifecycle.finish(job, JobStatus.FAILED, error, now),
                            () -> lifecycle.enter(job, now));
            cancels.applyEarlyCancel(job.id(), now);
        }
        answers.accepted(command, id);
    }

    /** They came before the job that they name in {@code inputFrom}, so they could not be rejected. */
    private void failEarlyReaders(JobState source, Instant now) {
        for (JobId follower : board.precedence().followers(source)) {
            board.active(follower)
                    .filter(reader -> reader.status() == JobStatus.PENDING
                            && InputFrom.of(reader).equals(Optional.of(source.id())))
                    .ifPresent(reader -> InputFrom.refusalOf(source)
                            .ifPresent(error -> lifecycle.finish(reader, JobStatus.FAILED, error, now)));
        }
    }

    private JobState newJob(JobId id, Command command, Action.Submit submit, Instant now) {
        JobRequest request = submit.request();
        Map<String, String> headers = command.raw().traceHeaders();
        return JobState.pending(new Submission(
                id, board.takeSequence(), now, command.requestId(), request.type(), request, null, Map.of(), headers));
    }

    private Optional<JobError> cycle(JobState job, ErrorCode code) {
        return board.precedence()
                .cycleThrough(job, board::active)
                .map(other -> new JobError(
                        code,
                        Texts.quote(job.id()) + " would wait for " + Texts.quote(other)
                                + ", which waits for it in turn,"
                                + " through 'after' or a shared 'name'. Remove one link of the cycle."));
    }

    private static void requireSameRequest(JobState existing, String fingerprint) {
        JobRequest first = existing.submission().request();
        if (first == null || !first.fingerprint().equals(fingerprint)) {
            throw new JobException(
                    ErrorCode.CONFLICT,
                    "The id " + Texts.quote(existing.id()) + " belongs to a different request, sent at "
                            + existing.submission().time() + ". Use a new requestId.");
        }
    }

    /** An older record's job may have run and been forgotten. */
    private void requireRecent(Command command, Instant now) {
        if (command.origin() instanceof Origin.Kafka record && record.timestamp() >= 0) {
            Instant written = Instant.ofEpochMilli(record.timestamp());
            if (written.isBefore(now.minus(limits.retention()))) {
                throw new JobException(
                        ErrorCode.REQUEST_EXPIRED,
                        "The record is dated " + written + ", more than bobbin.retention (" + limits.retention()
                                + ") ago, so it may have run already. To run it, produce it with a current timestamp.");
            }
        }
    }
}
