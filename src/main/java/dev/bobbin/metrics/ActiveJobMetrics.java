package dev.bobbin.metrics;

import dev.bobbin.dispatch.Dispatcher;
import dev.bobbin.job.JobStatus;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.ledger.LedgerView;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.util.List;

/** The waiting and running jobs. A standby reports none, so that a sum over replicas is right. */
@Startup
@Singleton
final class ActiveJobMetrics {
    ActiveJobMetrics(MeterRegistry registry, JobTypes types, LedgerView view, Dispatcher dispatcher) {
        for (String type : types.names()) {
            for (JobStatus status : List.of(JobStatus.PENDING, JobStatus.RUNNING)) {
                Gauge.builder(
                                "hadoop.jobs.active",
                                () -> dispatcher.isLeading() ? view.jobs().countActive(type, status) : 0)
                        .description("Jobs that have not ended")
                        .tags("type", type, "status", status.name())
                        .register(registry);
            }
        }
        Gauge.builder("bobbin.dispatcher.leading", () -> dispatcher.isLeading() ? 1 : 0)
                .description("1 on the replica that is the dispatcher")
                .register(registry);
    }
}
