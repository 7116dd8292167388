package dev.bobbin.decide.jobs;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import com.google.common.graph.Traverser;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.result.CancelReport;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.EarlyCancel;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.RecordKind;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Cancels and abandons jobs, and remembers for a while the cancels that overtook their jobs on another partition. */
public final class Cancels {
    /** How many cancels one tenant may have waiting for their jobs. A large record counts as several, to bound the memory. */
    public static final int MAX_EARLY = 1_000;

    private static final int BYTES_OF_ONE = 4_096;
    private static final JobError CANCELLED =
            new JobError(ErrorCode.CANCELLED, "The job was cancelled. Rerun it to start it again.");
    private static final JobError BACKFILL_CANCELLED = new JobError(
            ErrorCode.CANCELLED,
            "The back-fill was cancelled. To go on, back-fill the range again with rerun set to failed.");

    private final Board board;
    private final Attempts attempts;
    private final Answers answers;
    private final Alarms alarms;
    private final Map<JobId, EarlyCancel> early = new HashMap<>();
    private final Multiset<String> weightByTenant = HashMultiset.create();

    public Cancels(Board board, Attempts attempts, Alarms alarms, Map<String, EarlyCancel> stored) {
        this.board = board;
        this.attempts = attempts;
        this.answers = new Answers(board);
        this.alarms = alarms;
        stored.forEach((target, cancel) -> keep(new JobId(target), cancel));
    }

    void cancel(Command command, JobId target, Instant now) {
        if (board.statusOf(target).isPresent()) {
            kill(target, command, now);
            answerAbout(target, command);
        } else if (command.origin() instanceof Origin.Rest) {
            answers.refused(command, notFound(target));
        } else if (weightByTenant.count(target.tenant()) + weightOf(command) > MAX_EARLY) {
            answers.rejected(command, notFound(target), now);
        } else if (!early.containsKey(target)) {
            EarlyCancel cancel = new EarlyCancel(command, now);
            keep(target, cancel);
            board.journal().decisions().put(RecordKind.EARLY_CANCEL, target.value(), cancel);
        }
    }

    /** A job is cancelled before those that it waits for, so that it ends as CANCELLED and not as DEPENDENCY_FAILED. */
    void cancelMany(Command command, Action.CancelMany many, Instant now) {
        Set<JobId> matching = new LinkedHashSet<>();
        board.active(many.which().and(job -> !job.phase().ignoresCancel())).forEach(job -> matching.add(job.id()));
        if (!many.dryRun()) {
            Traverser<JobId> followers = Traverser.forGraph(
                    id -> board.active(id).map(board.precedence()::followers).orElse(List.of()));
            ImmutableList.copyOf(followers.depthFirstPostOrder(matching)).stream()
                    .filter(matching::contains)
                    .forEach(id -> kill(id, command, now));
        }
        answers.answered(
                command,
                new CancelReport(
                        many.dryRun(),
                        matching.size(),
                        matching.stream().limit(CancelReport.MAX_NAMED).toList()));
    }

    private void kill(JobId target, Command command, Instant now) {
        board.active(target).filter(job -> !job.phase().ignoresCancel()).ifPresent(job -> {
            board.journal().decisions().add(Decisions.Note.of(target, "was cancelled", command.sender()));
            attempts.kill(
                    job.cancelledBy(command.sender()),
                    job.hasType(RequestTypes.BACKFILL) ? BACKFILL_CANCELLED : CANCELLED,
                    now);
        });
    }

    /** Only a job that a cancel cannot end may be abandoned, because abandoning leaves its work in doubt. */
    void abandon(Command command, JobId target, Instant now) {
        Optional<JobState> job = board.active(target);
        if (job.isPresent() && !(job.get().runsWork() && job.get().phase().ignoresCancel())) {
            String objection = job.get().runsWork()
                    ? " is neither publishing nor stopping. Cancel it, and abandon it only if it then fails to stop."
                    : " only waits for other jobs. Cancel it, and abandon whichever of those fails to stop.";
            answers.refused(command, new JobError(ErrorCode.CONFLICT, Texts.quote(target) + objection));
            return;
        }
        job.ifPresent(stuck -> {
            board.journal().decisions().add(Decisions.Note.of(target, "was abandoned", command.sender()));
            attempts.abandon(stuck.abandonedBy(command.sender()), now);
        });
        answerAbout(target, command);
    }

    private void answerAbout(JobId target, Command command) {
        board.journal()
                .find(target)
                .ifPresentOrElse(
                        job -> answers.repeated(command, job), () -> answers.refused(command, notFound(target)));
    }

    void applyEarlyCancel(JobId arrived, Instant now) {
        if (early.containsKey(arrived)) {
            Command command = drop(arrived).command();
            kill(arrived, command, now);
            answers.reply(command, arrived);
        }
    }

    public void giveUp(JobId target, Instant now) {
        answers.rejected(drop(target).command(), notFound(target), now);
    }

    private void keep(JobId target, EarlyCancel cancel) {
        early.put(target, cancel);
        weightByTenant.add(target.tenant(), weightOf(cancel.command()));
        alarms.set(
                new Alarms.OfEarlyCancel(target), Optional.of(board.timeouts().giveUpTime(cancel.time())));
    }

    private EarlyCancel drop(JobId target) {
        EarlyCancel cancel = requireNonNull(early.remove(target));
        weightByTenant.remove(target.tenant(), weightOf(cancel.command()));
        alarms.set(new Alarms.OfEarlyCancel(target), Optional.empty());
        board.journal().decisions().put(RecordKind.EARLY_CANCEL, target.value(), null);
        return cancel;
    }

    private static int weightOf(Command command) {
        return 1 + (int) (command.raw().size() / BYTES_OF_ONE);
    }

    private static JobError notFound(JobId target) {
        return JobError.jobNotFound(target.value());
    }
}
