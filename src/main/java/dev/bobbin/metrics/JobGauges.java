package dev.bobbin.metrics;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import dev.bobbin.ledger.JobFollower;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.JobSummary;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What the ledger says of the jobs. Every replica keeps track, and only the leader reports, so that sums are right. */
@Singleton
final class JobGauges extends Collector implements JobFollower {
    private final Scopes scopes;
    private final LedgerView view;
    private final Leadership leadership;
    private final NotableJobs notable = new NotableJobs();
    private final LastSuccesses successes = new LastSuccesses();

    JobGauges(Scopes scopes, LedgerView view, Leadership leadership) {
        this.scopes = scopes;
        this.view = view;
        this.leadership = leadership;
    }

    @Override
    public void recorded(JobSummary job) {
        if (job.status() == JobStatus.REJECTED) {
            return;
        }
        if (RequestTypes.runsWork(job.outline().type())) {
            notable.note(NotableJobs.Sighting.of(job, scopes.of(job)), Instant.now());
        }
        String name = job.naming().name();
        if (name != null && job.status() == JobStatus.SUCCEEDED) {
            successes.note(new LastSuccesses.Success(job.id().tenant(), name, requireNonNull(job.finishTime())));
        }
    }

    @Override
    public List<MetricFamilySamples> collect() {
        if (!leadership.isHeld()) {
            return List.of(active(List.of()));
        }
        GaugeMetricFamily status = new GaugeMetricFamily(
                "hadoop_job_status",
                "1 for the status of a recent or slow job",
                with(Scope.LABELS, "job_id", "status"));
        GaugeMetricFamily elapsed = new GaugeMetricFamily(
                "hadoop_job_elapsed_seconds", "How long a recent or slow job has run", with(Scope.LABELS, "job_id"));
        Instant now = Instant.now();
        for (NotableJobs.Sighting job : notable.at(now)) {
            status.addMetric(
                    with(job.scope().values(), job.id().value(), job.status().name()), 1);
            if (job.start() != null) {
                elapsed.addMetric(
                        with(job.scope().values(), job.id().value()),
                        job.elapsed(now).toMillis() / 1000.0);
            }
        }
        return List.of(
                active(view.jobs().active().stream().filter(JobState::runsWork).toList()),
                status,
                elapsed,
                lastSuccesses());
    }

    private GaugeMetricFamily active(List<JobState> jobs) {
        Multiset<List<String>> counts = HashMultiset.create();
        Set<Scope> shown = new LinkedHashSet<>(scopes.expected());
        for (JobState job : jobs) {
            Scope scope = scopes.of(JobSummary.of(job));
            shown.add(scope);
            counts.add(with(scope.values(), job.status().name()));
        }
        GaugeMetricFamily family =
                new GaugeMetricFamily("hadoop_jobs_active", "Jobs that have not ended", with(Scope.LABELS, "status"));
        for (Scope scope : shown) {
            for (JobStatus status : List.of(JobStatus.PENDING, JobStatus.RUNNING)) {
                List<String> labels = with(scope.values(), status.name());
                family.addMetric(labels, counts.count(labels));
            }
        }
        return family;
    }

    private GaugeMetricFamily lastSuccesses() {
        GaugeMetricFamily family = new GaugeMetricFamily(
                "hadoop_job_last_success_timestamp_seconds",
                "When a job of this name last succeeded",
                List.of("tenant", "name"));
        successes
                .all()
                .forEach(success -> family.addMetric(
                        List.of(success.tenant(), success.name()),
                        success.time().toEpochMilli() / 1000.0));
        return family;
    }

    private static List<String> with(List<String> first, String... more) {
        return ImmutableList.<String>builder().addAll(first).add(more).build();
    }
}
