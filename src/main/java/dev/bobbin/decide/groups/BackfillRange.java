package dev.bobbin.decide.groups;

import com.google.common.collect.Comparators;
import dev.bobbin.decide.jobs.Journal;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.BackfillOrder;
import dev.bobbin.model.result.BackfillPreview;
import dev.bobbin.model.schedule.Moments;
import dev.bobbin.model.schedule.RunHistory;
import dev.bobbin.model.schedule.Schedule;
import dev.bobbin.model.schedule.Template;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Which times a back-fill covers, what has become of each so far, and whether it gets a run. */
final class BackfillRange {
    static final int MAX_TIMES = 10_000;

    private final Journal journal;
    private final Templates templates;
    private final TemplateRuns runs;

    BackfillRange(Journal journal, Templates templates, TemplateRuns runs) {
        this.journal = journal;
        this.templates = templates;
        this.runs = runs;
    }

    BackfillPreview preview(BackfillOrder order, Instant now) {
        Template template = templates.named(order.template());
        List<BackfillPreview.Time> times = timesOf(order, template, now).stream()
                .map(time -> judge(template, time, order.rerun()))
                .toList();
        return new BackfillPreview(
                template.id().name(),
                template.zone(),
                times.size(),
                (int) times.stream().filter(BackfillPreview.Time::runs).count(),
                times.stream().limit(BackfillPreview.MAX_LISTED).toList());
    }

    /** A time that lies ahead is left to the schedule: run now, it would find no data, and would not run again. */
    static List<Instant> timesOf(BackfillOrder order, Template template, Instant now) {
        Schedule schedule = template.requireSchedule("take the times from");
        Instant from = Moments.first("from", order.from(), schedule.zone());
        Instant to = Moments.last("to", order.to(), schedule.zone());
        if (to.isBefore(from)) {
            throw JobException.invalid("'to' lies before 'from'. Swap them.");
        }
        List<Instant> times = schedule.times()
                .between(from, Comparators.min(to, now))
                .limit(MAX_TIMES + 1)
                .toList();
        if (times.isEmpty()) {
            throw JobException.invalid(
                    "The schedule " + Texts.quote(schedule.cron()) + " has no time from " + from + " to " + to
                            + (to.isAfter(now)
                                    ? " that has passed. To run a later time now, send a run with that time."
                                    : ". Widen the range."));
        }
        if (times.size() > MAX_TIMES) {
            throw JobException.invalid("A back-fill covers at most " + MAX_TIMES
                    + " times, and this one would reach that at " + times.get(MAX_TIMES - 1) + ". Split the range.");
        }
        return times;
    }

    BackfillPreview.Time judge(Template template, Instant time, BackfillOrder.Rerun rerun) {
        if (runs.isRunning(template, time)) {
            return new BackfillPreview.Time(time, "running", false);
        }
        Optional<RunHistory.Ending> ending = endingOf(template, time);
        return new BackfillPreview.Time(
                time,
                ending.map(known -> known.name().toLowerCase(Locale.ROOT)).orElse("none"),
                ending.isEmpty()
                        || rerun == BackfillOrder.Rerun.ALL
                        || (rerun == BackfillOrder.Rerun.FAILED && ending.get() == RunHistory.Ending.FAILED));
    }

    /** A run can be remembered without a history, if its template was deleted and applied again. */
    Optional<RunHistory.Ending> endingOf(Template template, Instant time) {
        return templates
                .historyOf(template.id())
                .endingOf(time)
                .or(() -> Optional.ofNullable(template.schedule())
                        .flatMap(schedule -> templates.historyOf(template.id()).endingBeforeAShift(time, schedule)))
                .or(() -> journal.outline(template.runId(time))
                        .map(new Tries(journal)::newestOf)
                        .map(job -> job.status().isFinal()
                                ? RunHistory.Ending.of(job.status(), job.errorCode())
                                : RunHistory.Ending.UNKNOWN));
    }
}
