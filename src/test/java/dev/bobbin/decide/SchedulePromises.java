package dev.bobbin.decide;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.BackfillOrder;
import dev.bobbin.model.request.TemplateRun;
import dev.bobbin.model.schedule.Cron;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.RecordKind;
import dev.bobbin.model.state.StepState;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Checks a simulated history against what pipelines, schedules and back-fills promise. */
final class SchedulePromises {
    /** Every job's id, in order of arrival. */
    final List<JobId> known = new ArrayList<>();

    private final Map<Long, JobState> latest = new HashMap<>();
    private final Map<JobId, JobState> byId = new HashMap<>();
    private final Map<String, Instant> applied = new HashMap<>();
    private final Multiset<List<Object>> scheduled = HashMultiset.create();
    private final Set<List<Object>> ran = new HashSet<>();
    private final Set<String> outcomes;

    SchedulePromises(Set<String> outcomes) {
        this.outcomes = outcomes;
    }

    void committed(Decisions decisions, Instant now) {
        SimulatedTemplates.CRONS.keySet().stream()
                .filter(name -> decisions.records().containsKey(RecordKind.TEMPLATE.keyOf(name)))
                .forEach(name -> applied.putIfAbsent(name, now));
        for (Decisions.Skipped skipped : decisions.skips()) {
            outcomes.add(skipped.skip().reason().name());
            timesOf(
                            skipped.template().value(),
                            skipped.skip().from(),
                            skipped.skip().to())
                    .forEach(scheduled::add);
        }
        List<JobState> arrived = decisions.jobs().values().stream()
                .filter(job -> latest.put(job.sequence(), job) == null)
                .sorted(Comparator.comparingLong(JobState::sequence))
                .toList();
        decisions.jobs().values().forEach(job -> byId.put(job.id(), job));
        arrived.forEach(this::arrived);
        decisions.jobs().values().forEach(job -> checkPipeline(job, decisions));
    }

    private void arrived(JobState job) {
        known.add(job.id());
        TemplateRun run = job.submission().run().orElse(null);
        if (run == null || run.trigger() == TemplateRun.Trigger.REQUEST) {
            return;
        }
        List<Object> time =
                List.of(run.template().value(), job.submission().occasion().time());
        boolean isFirst = ran.add(time);
        if (job.wasScheduled()) {
            scheduled.add(time);
            Promises.require(isFirst, "a schedule fires no time that has run", job);
        } else if (run.backfill() != null) {
            BackfillOrder order = byId.get(run.backfill()).request().spec().as(BackfillOrder.class);
            outcomes.add("BACKFILLED " + (isFirst ? "first" : "again"));
            Promises.require(
                    isFirst || order.rerun() != BackfillOrder.Rerun.NONE, "a back-fill repeats only if asked", job);
        }
    }

    private void checkPipeline(JobState job, Decisions decisions) {
        if (!job.attempts().isEmpty()) {
            job.submission().pipeline().ifPresent(pipeline -> {
                Promises.require(byId.get(pipeline).startTime() != null, "a step starts after its pipeline", job);
                Promises.require(!job.request().spec().toString().contains("{{"), "a step starts with its values", job);
            });
        }
        if (!job.status().isFinal()) {
            return;
        }
        for (StepState step : StepState.allOf(job)) {
            JobState own = byId.get(step.jobId());
            outcomes.add(own.sequence() < job.sequence() ? "KEPT" : "PIPELINE " + job.status());
            Promises.require(
                    own.status().isFinal() && own.status() == step.status(), "a pipeline reports its steps' ends", job);
            Promises.require(
                    decisions.results().indexOf(own) < decisions.results().indexOf(job),
                    "its result follows theirs",
                    job);
            Promises.require(
                    job.status() != JobStatus.SUCCEEDED || own.status() == JobStatus.SUCCEEDED,
                    "it succeeds only if they did",
                    job);
        }
    }

    /** Call it once the schedules have been resumed and have nothing due. */
    void checkEachTimeUpTo(Instant end) {
        applied.forEach((name, start) -> timesOf(name, start.plusMillis(1), end)
                .forEach(time -> Promises.require(
                        scheduled.count(time) == 1 || (scheduled.count(time) == 0 && ran.contains(time)),
                        "each time has one run or one recorded skip",
                        time)));
    }

    private static Stream<List<Object>> timesOf(String name, Instant from, Instant to) {
        return Cron.of(SimulatedTemplates.CRONS.get(name), ZoneOffset.UTC)
                .between(from, to)
                .map(time -> List.of(name, time));
    }
}
