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
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.TemplateRun;
import dev.bobbin.model.state.Backlog;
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

/** Decides on each command exactly once: a new job, a repeat, a cancel or a rejection. */
public final class Arrivals {
    private final Board board;
    private final Journal journal;
    private final Entrance entrance;
    private final Cancels cancels;
    private final Answers answers;
    private final Pauses pauses;
    private final Starter starter;
    private final Repeats repeats;
    private final Limits limits;
    private final Map<String, ReadMark> marks;

    public Arrivals(
            Board board,
            Entrance entrance,
            Cancels cancels,
            Starter starter,
            Repeats repeats,
            Limits limits,
            Map<String, ReadMark> marks) {
        this.board = board;
        this.journal = board.journal();
        this.entrance = entrance;
        this.cancels = cancels;
        this.answers = new Answers(board);
        this.pauses = new Pauses(board);
        this.starter = starter;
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
            turnDown(command, e.error(), now);
        }
    }

    /** Records a rejection, except for a REST call that is a dry run or found no room. That caller only gets the error. */
    private void turnDown(Command command, JobError error, Instant now) {
        boolean mayComeAgain = error.code() == ErrorCode.TOO_MANY_JOBS && command.requestId() != null;
        if (command.origin() instanceof Origin.Rest
                && (mayComeAgain || command.action().dryRun())) {
            answers.refused(command, error);
        } else {
            answers.rejected(command, error, now);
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
            start(command, first -> wasSentAs(first, submit.request().asSent()), now);
        } else if (action instanceof Action.Rerun rerun) {
            start(command, first -> wasStartedBy(first, rerun), now);
        } else if (action instanceof Action.Run run && !run.dryRun()) {
            start(command, first -> wasStartedBy(first, run), now);
        } else if (action instanceof Action.Backfill backfill && !backfill.dryRun()) {
            start(command, first -> asksTheSame(first, backfill.request()), now);
        } else if (action instanceof Action.OnTemplate asked) {
            answer(command, asked.request(), now);
        }
    }

    /** Over Kafka every request ends in a result, so there the answer is that of a job which ends at once. */
    private void answer(Command command, JobRequest request, Instant now) {
        if (command.origin() instanceof Origin.Rest) {
            answers.answered(command, starter.answerTo(command, now));
        } else if (!isRepeat(command, first -> asksTheSame(first, request))) {
            requireRecent(command, now);
            requireRoom(command);
            Object answer = starter.answerTo(command, now);
            JobState job = JobState.pending(Submission.of(command, board.takeSequence(), now, request));
            board.put(job.showing("answer", answer, 1).finish(JobStatus.SUCCEEDED, null, now));
            answers.accepted(command, job.id());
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
                        first -> answers.repeated(command, first), () -> turnDown(command, reject.error(), now));
    }

    private boolean wasSentAs(JobState job, JsonText again) {
        JobRequest first = job.submission().request();
        return first != null
                && job.submission().rerunOf() == null
                && job.submission().run().isEmpty()
                && job.submission().pipeline().isEmpty()
                && repeats.isRepeat(job.id().tenant(), first.asSent(), again);
    }

    private static boolean wasStartedBy(JobState job, Action.Rerun rerun) {
        Group group = job.submission().group();
        return group != null && group.startedBy().equals(rerun);
    }

    private static boolean wasStartedBy(JobState job, Action.Run run) {
        return job.submission()
                .run()
                .map(TemplateRun::asked)
                .filter(first -> first.tree().equals(run.request().spec().tree()))
                .isPresent();
    }

    private static boolean asksTheSame(JobState job, JobRequest again) {
        JobRequest first = job.submission().request();
        return first != null
                && first.type().equals(again.type())
                && first.spec().tree().equals(again.spec().tree());
    }

    private void start(Command command, Predicate<JobState> isRepeatOf, Instant now) {
        if (isRepeat(command, isRepeatOf)) {
            return;
        }
        requireRecent(command, now);
        requireRoom(command);
        List<NewJob> jobs = starter.jobsOf(command, now);
        entrance.enter(jobs.get(0), now);
        jobs.subList(1, jobs.size()).forEach(job -> entrance.enterBehind(job, now));
        answers.accepted(command, command.newJobId());
    }

    /** Answers a repeat, and refuses another request under a used id. */
    private boolean isRepeat(Command command, Predicate<JobState> isRepeatOf) {
        Optional<JobState> existing = journal.find(command.newJobId());
        if (existing.isPresent() && !isRepeatOf.test(existing.get())) {
            throw new JobException(
                    ErrorCode.CONFLICT,
                    "The id " + Texts.quote(command.newJobId()) + " belongs to a different request, sent at "
                            + existing.get().submission().time() + ". Use a new requestId.");
        }
        existing.ifPresent(first -> answers.repeated(command, first));
        return existing.isPresent();
    }

    /**
     * A full backlog refuses only a REST call with an id, whose caller can safely send it again. Intake and REST hold
     * other requests back before they acknowledge them, so those are refused here only beyond a higher limit.
     */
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

    /** Refuses a record that is older than the retention, because its job may have run and been forgotten since. */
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
