package dev.bobbin.metrics;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.schedule.RunHistory;
import dev.bobbin.model.schedule.Schedule;
import dev.bobbin.model.schedule.ScheduleState;
import dev.bobbin.model.schedule.Skip;
import dev.bobbin.model.schedule.Template;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.RecordKind;
import dev.bobbin.model.state.Snapshot;
import dev.bobbin.model.state.StepState;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Names the schedules that need a look. A healthy one has no series, so ten thousand of them cost Prometheus nothing. */
@Singleton
final class ScheduleGauges extends Collector {
    static final int MAX_NAMED_PER_TENANT = 1_000;

    private static final Duration SKIP_SHOWN_FOR = Duration.ofHours(24);
    private static final List<String> LABELS = List.of("tenant", "template");

    private final LedgerView view;
    private final Leadership leadership;

    ScheduleGauges(LedgerView view, Leadership leadership) {
        this.view = view;
        this.leadership = leadership;
    }

    @Override
    public List<MetricFamilySamples> collect() {
        return leadership.isHeld() ? familiesOf(view.snapshot(), Instant.now()) : List.of();
    }

    static List<MetricFamilySamples> familiesOf(Snapshot ledger, Instant now) {
        Family failures =
                new Family("bobbin_schedule_failures", "How many of a schedule's latest runs have failed in a row");
        Family late = new Family(
                "bobbin_schedule_late_seconds",
                "How long a time has waited for its run to start, once that is over lateAfter");
        Family paused = new Family("bobbin_schedule_paused", "1 for a schedule that is paused", "cause");
        Family skipped = new Family(
                "bobbin_schedule_last_skip_timestamp_seconds", "When a schedule last skipped a time", "reason");
        Map<String, ScheduleState> states = ledger.all(RecordKind.SCHEDULE);
        Map<String, RunHistory> histories = ledger.all(RecordKind.HISTORY);
        Map<JobId, Instant> unstarted = oldestUnstarted(ledger.active());
        Multiset<String> templates = TreeMultiset.create();
        for (Template template : ledger.all(RecordKind.TEMPLATE).values()) {
            JobId id = template.id();
            templates.add(id.tenant());
            Schedule schedule = template.schedule();
            ScheduleState state = states.get(id.value());
            if (schedule == null || state == null) {
                continue;
            }
            if (state.failuresInARow() > 0) {
                failures.add(id, state.failuresInARow());
            }
            if (state.pause() != null) {
                paused.add(id, 1, state.pause().automatic() ? "failures" : "request");
            }
            Optional.ofNullable(unstarted.get(id))
                    .or(() -> state.pause() == null ? schedule.after(state.decidedUntil()) : Optional.empty())
                    .filter(time -> time.plus(schedule.lateAfter()).isBefore(now))
                    .ifPresent(time -> late.add(id, Duration.between(time, now).toMillis() / 1000.0));
            Map<Skip.Reason, Instant> lastSkips = new EnumMap<>(Skip.Reason.class);
            histories.getOrDefault(id.value(), RunHistory.EMPTY).skips().stream()
                    .filter(skip -> skip.time().plus(SKIP_SHOWN_FOR).isAfter(now))
                    .forEach(skip -> lastSkips.put(skip.reason(), skip.time()));
            lastSkips.forEach((reason, time) -> skipped.add(id, time.toEpochMilli() / 1000.0, reason.code()));
        }
        GaugeMetricFamily counts = new GaugeMetricFamily("bobbin_templates", "Stored templates", List.of("tenant"));
        templates.forEachEntry((tenant, count) -> counts.addMetric(List.of(tenant), count));
        return List.of(counts, failures.samples, late.samples, paused.samples, skipped.samples);
    }

    /** A pipeline has started once one of its steps has. */
    private static Map<JobId, Instant> oldestUnstarted(List<JobState> active) {
        Map<JobId, Instant> oldest = new HashMap<>();
        for (JobState job : active) {
            if (job.wasScheduled()
                    && (job.runsWork()
                            ? job.status() == JobStatus.PENDING
                            : StepState.allOf(job).stream().allMatch(step -> step.status() == JobStatus.PENDING))) {
                oldest.putIfAbsent(
                        job.submission().run().orElseThrow().template(),
                        requireNonNull(job.submission().occasion()).time());
            }
        }
        return oldest;
    }

    private static final class Family {
        final GaugeMetricFamily samples;
        private final Multiset<String> byTenant = HashMultiset.create();

        Family(String name, String help, String... more) {
            samples = new GaugeMetricFamily(
                    name, help, Stream.concat(LABELS.stream(), Stream.of(more)).toList());
        }

        void add(JobId template, double value, String... more) {
            if (byTenant.add(template.tenant(), 1) < MAX_NAMED_PER_TENANT) {
                samples.addMetric(
                        Stream.concat(Stream.of(template.tenant(), template.name()), Stream.of(more))
                                .toList(),
                        value);
            }
        }
    }
}
