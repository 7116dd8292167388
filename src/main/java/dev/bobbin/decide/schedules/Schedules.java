package dev.bobbin.decide.schedules;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.bobbin.decide.groups.TemplateRuns;
import dev.bobbin.decide.groups.Templates;
import dev.bobbin.decide.jobs.Alarms;
import dev.bobbin.decide.jobs.Attempts;
import dev.bobbin.decide.jobs.Board;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.TemplateRun;
import dev.bobbin.model.schedule.RunHistory;
import dev.bobbin.model.schedule.Schedule;
import dev.bobbin.model.schedule.ScheduleState;
import dev.bobbin.model.schedule.Skip;
import dev.bobbin.model.schedule.Template;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Gives each time of each schedule one run or one recorded skip. The run and the schedule's cursor are in the same batch
 * of decisions, and so in the same transaction.
 */
public final class Schedules {
    /** How many runs of a schedule may be active while they take turns. Later times get their runs as these end. */
    public static final int MAX_QUEUED = 10;

    public static final int MAX_OVERLAPPING = 100;

    /** A single time that is less late than this was delayed by a takeover, and does not count as missed. */
    private static final Duration TAKEOVER = Duration.ofSeconds(10);
    /** A dispatcher that was silent for this long was suspended, or its clock has jumped. */
    private static final Duration SILENCE = Duration.ofSeconds(30);

    private static final Duration LOOK_FOR_ROOM = Duration.ofSeconds(1);

    private final Board board;
    private final Attempts attempts;
    private final Templates templates;
    private final TemplateRuns runs;
    private final Alarms alarms;
    private Instant outageEnd;
    private Instant lastSeen;

    public Schedules(
            Board board, Attempts attempts, Templates templates, TemplateRuns runs, Alarms alarms, Instant now) {
        this.board = board;
        this.attempts = attempts;
        this.templates = templates;
        this.runs = runs;
        this.alarms = alarms;
        this.outageEnd = now;
        this.lastSeen = now;
        templates.all().forEach(template -> setAlarm(template.id(), now));
    }

    /** Call it before each batch. */
    public void noteTime(Instant now) {
        if (now.isAfter(lastSeen.plus(SILENCE))) {
            outageEnd = now;
        }
        lastSeen = now;
    }

    /** An overdue time rings at {@code now}, behind the other schedules, so that catching up delays none of them. */
    void setAlarm(JobId id, Instant now) {
        alarms.set(new Alarms.OfSchedule(id), nextTime(id).map(time -> Comparators.max(time, now)));
    }

    private Optional<Instant> nextTime(JobId id) {
        return templates
                .stateOf(id)
                .filter(state -> state.pause() == null)
                .flatMap(state -> requireNonNull(templates.named(id).schedule()).after(state.decidedUntil()));
    }

    /** Decides the first time that is due, or skips several. It makes one run at most, so that a batch can be committed between any two. */
    public void ring(JobId id, Instant now) {
        Instant time = nextTime(id).filter(next -> !next.isAfter(now)).orElse(null);
        if (time == null) {
            setAlarm(id, now);
            return;
        }
        Template template = templates.named(id);
        Schedule schedule = requireNonNull(template.schedule());
        List<JobState> open =
                board.runsOf(id).stream().filter(JobState::wasScheduled).toList();
        Optional<Skip> skip = missed(schedule, time, now).or(() -> overlapping(schedule, time, open, now));
        if (skip.isPresent()) {
            record(template, skip.get());
        } else if (templates.historyOf(id).hasForgotten(time)) {
            record(template, Skip.of(schedule, time, time, Skip.Reason.TOO_OLD, now));
        } else if (runs.isRunning(template, time)
                || templates.historyOf(id).endingOf(time).isPresent()) {
            // A back-fill has already made a run for this time.
            decided(id, time);
        } else if (board.journal().outline(template.runId(time)).isPresent()) {
            record(template, Skip.of(schedule, time, time, Skip.Reason.ID_TAKEN, now));
        } else if (open.size() >= (template.takesTurns() ? MAX_QUEUED : MAX_OVERLAPPING)) {
            // The end of one of them sets the alarm again.
            alarms.set(new Alarms.OfSchedule(id), Optional.empty());
            return;
        } else if (!runs.hasRoom(id.tenant())) {
            alarms.set(new Alarms.OfSchedule(id), Optional.of(now.plus(LOOK_FOR_ROOM)));
            return;
        } else {
            fire(template, time, open, now);
        }
        setAlarm(id, now);
    }

    private void fire(Template template, Instant time, List<JobState> open, Instant now) {
        if (requireNonNull(template.schedule()).overlap() == Schedule.Overlap.REPLACE) {
            JobError reason = new JobError(
                    ErrorCode.CANCELLED,
                    "It was still active when " + Texts.quote(template.runId(time))
                            + " was due, and its schedule's overlap is replace.");
            for (JobState run : Lists.reverse(open)) {
                board.active(run.id())
                        .filter(job -> !job.phase().ignoresCancel())
                        .ifPresent(job -> {
                            attempts.kill(job.cancelledBy(template.id().name()), reason, now);
                            // It counts as a failure. Otherwise a schedule whose runs never finish would look healthy.
                            noteFailure(template, job, now);
                        });
            }
        }
        TemplateRun made = new TemplateRun(
                template.id(), template.version(), TemplateRun.Trigger.SCHEDULE, template.takesTurns(), null, null);
        runs.start(template, time, made, template.id().name(), now);
        decided(template.id(), time);
    }

    private Optional<Skip> missed(Schedule schedule, Instant time, Instant now) {
        Instant oldest = now.minus(schedule.catchUpWindow());
        if (time.isBefore(oldest)) {
            return Optional.of(
                    Skip.of(schedule, time, schedule.lastUpTo(oldest.minusNanos(1), time), Skip.Reason.TOO_OLD, now));
        }
        if (schedule.catchUp() == Schedule.CatchUp.ALL || !time.isBefore(outageEnd)) {
            return Optional.empty();
        }
        Instant last = schedule.lastUpTo(outageEnd, time);
        if (schedule.catchUp() == Schedule.CatchUp.LATEST) {
            return allBut(last, schedule, time, Skip.Reason.OUTAGE, now);
        }
        return last.equals(time) && time.plus(TAKEOVER).isAfter(outageEnd)
                ? Optional.empty()
                : Optional.of(Skip.of(schedule, time, last, Skip.Reason.OUTAGE, now));
    }

    private static Optional<Skip> overlapping(Schedule schedule, Instant time, List<JobState> open, Instant now) {
        return switch (schedule.overlap()) {
            case QUEUE, ALLOW -> Optional.empty();
            case SKIP ->
                open.isEmpty()
                        ? Optional.empty()
                        : Optional.of(Skip.of(schedule, time, schedule.lastUpTo(now, time), Skip.Reason.OVERLAP, now));
            case REPLACE -> allBut(schedule.lastUpTo(now, time), schedule, time, Skip.Reason.REPLACED, now);
        };
    }

    private static Optional<Skip> allBut(
            Instant last, Schedule schedule, Instant first, Skip.Reason reason, Instant now) {
        return last.equals(first)
                ? Optional.empty()
                : Optional.of(Skip.of(schedule, first, schedule.lastUpTo(last.minusSeconds(1), first), reason, now));
    }

    void record(Template template, Skip skip) {
        templates.put(
                template.id(), templates.historyOf(template.id()).with(skip, requireNonNull(template.schedule())));
        decided(template.id(), skip.to());
        Decisions decisions = board.journal().decisions();
        decisions.add(new Decisions.Skipped(template.id(), skip));
        decisions.add(new Decisions.Note(null, "Template " + template.id() + " skipped " + skip.describe()));
    }

    private void decided(JobId id, Instant time) {
        templates.put(id, templates.stateOf(id).orElseThrow().decided(time));
    }

    /** Takes note of the end of a run, or of its rerun, for one of a schedule's times. */
    public void follow(JobState job, Instant now) {
        Template template = job.submission()
                .run()
                .filter(run -> job.status().isFinal() && run.trigger() != TemplateRun.Trigger.REQUEST)
                .flatMap(run -> templates.find(run.template()))
                .orElse(null);
        Schedule schedule = template == null ? null : template.schedule();
        if (template == null || schedule == null) {
            return;
        }
        JobId id = template.id();
        Instant time = requireNonNull(job.submission().occasion()).time();
        templates.put(
                id,
                templates
                        .historyOf(id)
                        .with(
                                time,
                                RunHistory.Ending.of(
                                        job.status(), JobOutline.of(job).errorCode()),
                                schedule));
        ScheduleState state = templates.stateOf(id).orElseThrow();
        if (job.status() == JobStatus.SUCCEEDED) {
            if (state.lastFailed() != null && !time.isBefore(state.lastFailed())) {
                templates.put(id, state.recovered());
            }
        } else if (job.wasScheduled() && !job.failedAs(ErrorCode.CANCELLED)) {
            noteFailure(template, job, now);
        }
        setAlarm(id, now);
    }

    private void noteFailure(Template template, JobState run, Instant now) {
        ScheduleState state = templates
                .stateOf(template.id())
                .orElseThrow()
                .failed(requireNonNull(run.submission().occasion()).time());
        templates.put(template.id(), pausedIfDue(state, requireNonNull(template.schedule()), run, now));
    }

    private ScheduleState pausedIfDue(ScheduleState state, Schedule schedule, JobState failed, Instant now) {
        if (state.pause() != null
                || schedule.pauseAfterFailures() == 0
                || state.failuresInARow() < schedule.pauseAfterFailures()) {
            return state;
        }
        String reason = (state.failuresInARow() == 1
                        ? "a run failed: "
                        : state.failuresInARow() + " runs in a row failed, last ")
                + failed.id();
        board.journal()
                .decisions()
                .add(new Decisions.Note(
                        null,
                        "Template " + failed.submission().run().orElseThrow().template() + " paused itself because "
                                + reason));
        return state.paused(new ScheduleState.Pause(now, null, reason, true));
    }
}
