package dev.bobbin.decide.jobs;

import static java.util.Objects.requireNonNull;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.InputFrom;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.state.Backlog;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.Group;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.ReadMark;
import dev.bobbin.model.state.RecordKind;
import dev.bobbin.model.state.Submission;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Decides on each command exactly once: a new job, a repeat, a cancel or a rejection. */
public final class Arrivals {
    /** Works out the jobs that a rerun starts, its target's first, and puts none on the board. */
    public interface RerunPlanner {
        List<JobState> plan(Command command, Action.Rerun rerun, Instant now);
    }

    private final Board board;
    private final Journal journal;
    private final Lifecycle lifecycle;
    private final Cancels cancels;
    private final Answers answers;
    private final Pauses pauses;
    private final RerunPlanner reruns;
    private final Repeats repeats;
    private final Limits limits;
    private final Map<String, ReadMark> marks;

    public Arrivals(
            Board board,
            Lifecycle lifecycle,
            Cancels cancels,
            RerunPlanner reruns,
            Repeats repeats,
            Limits limits,
            Map<String, ReadMark> marks) {
        this.board = board;
        this.journal = board.journal();
        this.lifecycle = lifecycle;
        this.cancels = cancels;
        this.answers = new Answers(board);
        this.pauses = new Pauses(board);
        this.reruns = reruns;
        this.repeats = repeats;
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
            if (e.error().code() == ErrorCode.TOO_MANY_JOBS
                    && command.origin() instanceof Origin.Rest
                    && command.requestId() != null) {
                answers.refused(command, e.error());
            } else {
                answers.rejected(command, e.error(), now);
            }
        }
    }

    private boolean isNextInItsPartition(Origin.Kafka record) {
        String partition = record.partitionKey();
        ReadMark mark = marks.getOrDefault(partition, ReadMark.NONE);
        if (mark.covers(record) || mark.isBehind(record)) {
            return false;
        }
        ReadMark advanced = mark.advanceTo(record);
        marks.put(partition, advanced);
        journal.decisions().put(RecordKind.READ_MARK, partition, advanced);
        return true;
    }

    private void decide(Command command, Instant now) {
        Action action = command.action();
        if (action instanceof Action.Reject reject) {
            rejectUnlessRepeated(command, reject, now);
        } else if (action instanceof Action.Cancel cancel) {
            requireRecent(command, now);
            cancels.cancel(command, cancel.target(), now);
        } else if (action instanceof Action.CancelMany many) {
            requireRecent(command, now);
            cancels.cancelMany(command, many, now);
        } else if (action instanceof Action.SetMaintenance wanted) {
            requireRecent(command, now);
            answers.answered(command, pauses.set(command, wanted, now));
        } else if (action instanceof Action.Abandon abandon) {
            cancels.abandon(command, abandon.target(), now);
        } else if (action instanceof Action.Submit submit) {
            start(
                    command,
                    first -> wasSentAs(first, submit.request().asSent()),
                    () -> List.of(newJob(command, submit.request(), now)),
                    now);
        } else if (action instanceof Action.Rerun rerun) {
            start(command, first -> wasStartedBy(first, rerun), () -> reruns.plan(command, rerun, now), now);
        }
    }

    /** A job that was admitted before the grants were narrowed still answers its repeats. */
    private void rejectUnlessRepeated(Command command, Action.Reject reject, Instant now) {
        JsonText asSent = reject.asSent();
        Optional.ofNullable(command.requestId())
                .filter(id -> asSent != null && JobId.isName(id))
                .flatMap(id -> journal.find(command.newJobId()))
                .filter(first -> wasSentAs(first, requireNonNull(asSent)))
                .ifPresentOrElse(
                        first -> answers.repeated(command, first),
                        () -> answers.rejected(command, reject.error(), now));
    }

    private boolean wasSentAs(JobState job, JsonText again) {
        JobRequest first = job.submission().request();
        return first != null
                && job.submission().rerunOf() == null
                && repeats.isRepeat(job.id().tenant(), first.asSent(), again);
    }

    private static boolean wasStartedBy(JobState job, Action.Rerun rerun) {
        Group group = job.submission().group();
        return group != null && group.startedBy().equals(rerun);
    }

    private void start(Command command, Predicate<JobState> isRepeatOf, Supplier<List<JobState>> newJobs, Instant now) {
        JobId id = command.newJobId();
        Optional<JobState> existing = journal.find(id);
        if (existing.isPresent()) {
            if (!isRepeatOf.test(existing.get())) {
                throw new JobException(
                        ErrorCode.CONFLICT,
                        "The id " + Texts.quote(id) + " belongs to a different request, sent at "
                                + existing.get().submission().time() + ". Use a new requestId.");
            }
            answers.repeated(command, existing.get());
            return;
        }
        requireRecent(command, now);
        requireRoom(command);
        List<JobState> jobs = newJobs.get();
        Optional<JobError> refusal = cycle(jobs.get(0), ErrorCode.INVALID_REQUEST)
                .or(() -> jobs.get(0)
                        .inputFrom()
                        .flatMap(journal::outline)
                        .flatMap(source -> InputFrom.refusalOf(source.id(), source.type())));
        if (refusal.isPresent()) {
            throw new JobException(refusal.get());
        }
        for (JobState job : jobs) {
            journal.decisions().add(noteOf(job.submission()));
            failEarlyReaders(job, now);
            cycle(job, ErrorCode.DEPENDENCY_FAILED)
                    .ifPresentOrElse(
                            error -> lifecycle.finish(job, JobStatus.FAILED, error, now),
                            () -> lifecycle.enter(job, now));
            cancels.applyEarlyCancel(job.id(), now);
        }
        answers.accepted(command, id);
    }

    private static Decisions.Note noteOf(Submission job) {
        JobId original = job.rerunOf();
        return Decisions.Note.of(
                job.jobId(),
                original == null ? "was submitted" : "was submitted as a rerun of " + original,
                job.submittedBy());
    }

    /** Any request but a REST call with an id may have been acknowledged, so the edges hold those back themselves. */
    private void requireRoom(Command command) {
        Backlog backlog = board.occupancy().backlogOf(command.tenant());
        if (command.origin() instanceof Origin.Rest
                && command.requestId() != null
                && limits.isFull(backlog)
                && !board.occupancy().isAwaited(command.newJobId())) {
            throw new JobException(limits.tooManyJobs(backlog));
        }
        limits.refusalOf(backlog, journal.rememberedBytes(command.tenant())).ifPresent(error -> {
            throw new JobException(error);
        });
    }

    /** They came before the job that they name in {@code inputFrom}, so they could not be rejected. */
    private void failEarlyReaders(JobState source, Instant now) {
        for (JobId follower : board.precedence().followers(source)) {
            board.active(follower)
                    .filter(reader -> reader.status() == JobStatus.PENDING
                            && reader.inputFrom().equals(Optional.of(source.id())))
                    .ifPresent(reader -> InputFrom.refusalOf(
                                    source.id(), source.submission().type())
                            .ifPresent(error -> lifecycle.finish(reader, JobStatus.FAILED, error, now)));
        }
    }

    private JobState newJob(Command command, JobRequest request, Instant now) {
        return JobState.pending(Submission.of(
                        command.newJobId(),
                        board.takeSequence(),
                        now,
                        command.requestId(),
                        request,
                        command.raw().traceHeaders())
                .sentBy(command.sender()));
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
