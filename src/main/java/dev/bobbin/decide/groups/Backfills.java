package dev.bobbin.decide.groups;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.bobbin.decide.jobs.Alarms;
import dev.bobbin.decide.jobs.Attempts;
import dev.bobbin.decide.jobs.Board;
import dev.bobbin.decide.jobs.Lifecycle;
import dev.bobbin.decide.jobs.NewJob;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.BackfillOrder;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Occasion;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.request.TemplateRun;
import dev.bobbin.model.result.BackfillPreview;
import dev.bobbin.model.schedule.Schedule;
import dev.bobbin.model.schedule.Template;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.BackfillState;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Submission;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Runs a template for a range of its schedule's times. A back-fill is a job with a cursor, and makes each run when its turn comes. */
public final class Backfills {
    public static final int MAX_OF_A_TENANT = 100;

    private static final Duration LOOK_FOR_ROOM = Duration.ofSeconds(1);

    private final Board board;
    private final Templates templates;
    private final TemplateRuns runs;
    private final BackfillRange range;
    private final Groups groups;
    private final Alarms alarms;
    private final SetMultimap<String, JobId> activeByTenant = HashMultimap.create();

    public Backfills(
            Board board,
            Lifecycle lifecycle,
            Attempts attempts,
            Templates templates,
            TemplateRuns runs,
            Alarms alarms) {
        this.board = board;
        this.templates = templates;
        this.runs = runs;
        this.range = new BackfillRange(board.journal(), templates, runs);
        this.groups = new Groups(board, lifecycle, attempts);
        this.alarms = alarms;
    }

    public NewJob plan(Command command, Action.Backfill asked, Instant now) {
        if (activeByTenant.get(command.tenant()).size() >= MAX_OF_A_TENANT) {
            throw new JobException(
                    ErrorCode.TOO_MANY_JOBS,
                    "A tenant may have " + MAX_OF_A_TENANT + " back-fills at once. Send it again when one has ended.");
        }
        Template template = templates.named(asked.order().template());
        List<Instant> times = BackfillRange.timesOf(asked.order(), template, now);
        Schedule schedule = requireNonNull(template.schedule());
        BackfillState start = new BackfillState(
                template.id(),
                schedule.cron(),
                schedule.zone(),
                times.get(0),
                times.get(times.size() - 1),
                times.size(),
                times.get(0),
                0,
                0,
                0,
                0,
                List.of(),
                List.of());
        return new NewJob(
                start.shownIn(JobState.pending(Submission.of(command, board.takeSequence(), now, asked.request()))),
                List.of());
    }

    public BackfillPreview preview(BackfillOrder order, Instant now) {
        return range.preview(order, now);
    }

    /** Also call it with every active job at a takeover. */
    public void follow(JobState job, Instant now) {
        if (job.hasType(RequestTypes.BACKFILL)) {
            if (job.status().isFinal()) {
                activeByTenant.remove(job.id().tenant(), job.id());
            } else {
                activeByTenant.put(job.id().tenant(), job.id());
                wake(job.id(), now);
            }
        } else if (job.status().isFinal()) {
            job.submission()
                    .run()
                    .map(TemplateRun::backfill)
                    .flatMap(board::active)
                    .ifPresent(backfill -> {
                        board.put(BackfillState.of(backfill)
                                .ended(job.id(), job.status() == JobStatus.SUCCEEDED)
                                .shownIn(backfill));
                        wake(backfill.id(), now);
                    });
        }
    }

    /** Makes one run at most, so that a batch can be committed between any two. */
    public void ring(JobId id, Instant now) {
        JobState backfill = board.active(id)
                .filter(job -> job.status() == JobStatus.RUNNING)
                .orElse(null);
        if (backfill == null) {
            return;
        }
        BackfillState state = BackfillState.of(backfill);
        groups.stopIfAsked(backfill, state.running(), now);
        Optional<Template> template = templates.find(state.template());
        BackfillOrder order = backfill.request().spec().as(BackfillOrder.class);
        if (state.next() == null || template.isEmpty() || backfill.phase() == Attempt.Phase.STOPPING) {
            if (state.running().isEmpty()) {
                groups.finish(backfill, failureOf(state), now);
            }
        } else if (state.running().size() < order.maxRunning()) {
            if (runs.hasRoom(id.tenant())) {
                board.put(advance(backfill, state, order, template.get(), now).shownIn(backfill));
                wake(id, now);
            } else {
                wake(id, now.plus(LOOK_FOR_ROOM));
            }
        }
    }

    private BackfillState advance(
            JobState backfill, BackfillState from, BackfillOrder order, Template template, Instant now) {
        BackfillState state = from;
        for (Instant time = state.next(); time != null; time = state.next()) {
            BackfillPreview.Time judged = range.judge(template, time, order.rerun());
            if (judged.runs()) {
                JobId first = template.runId(time);
                JobId id = range.endingOf(template, time).isEmpty() ? first : rerunId(first);
                TemplateRun made = new TemplateRun(
                        template.id(),
                        template.version(),
                        TemplateRun.Trigger.BACKFILL,
                        template.takesTurns() && order.maxRunning() == 1,
                        backfill.id(),
                        null);
                runs.start(
                        template,
                        new Occasion(time, template.zone(), made, null),
                        id,
                        requireNonNullElse(
                                backfill.submission().submittedBy(),
                                template.id().name()),
                        order.rerun() == BackfillOrder.Rerun.FAILED,
                        now);
                return state.passed(id, false);
            }
            state = state.passed(null, judged.before().equals("failed"));
        }
        return state;
    }

    private JobId rerunId(JobId first) {
        for (int number = 2; ; number++) {
            // A hash, since a counter would come round again once the earlier reruns are forgotten.
            String hash = JobId.generated("r", first + "/" + board.nextSequence() + "/" + number)
                    .value();
            JobId id = new JobId(first + ".r" + hash.substring(hash.length() - 6));
            if (board.journal().outline(id).isEmpty()) {
                return id;
            }
        }
    }

    private static Optional<JobError> failureOf(BackfillState state) {
        if (state.next() != null) {
            return Optional.of(new JobError(
                    ErrorCode.TEMPLATE_NOT_FOUND,
                    "The template was deleted before " + state.next()
                            + " had its turn. Apply it, and back-fill from that time."));
        }
        if (state.failed() == 0 && state.failedBefore() > 0) {
            // Otherwise a script that repeats a failed back-fill would see it succeed, with times still missing.
            return Optional.of(new JobError(
                    ErrorCode.DEPENDENCY_FAILED,
                    state.failedBefore() + " of its times had failed before, and were left alone. To run them again,"
                            + " back-fill the range with rerun set to failed."));
        }
        return state.failures().stream()
                .findFirst()
                .map(first -> new JobError(
                        ErrorCode.DEPENDENCY_FAILED,
                        state.failed() + " of its runs did not succeed, first " + Texts.quote(first)
                                + ". Fix the cause, then back-fill the range again with rerun set to failed."));
    }

    private void wake(JobId backfill, Instant time) {
        alarms.set(new Alarms.OfBackfill(backfill), Optional.of(time));
    }
}
