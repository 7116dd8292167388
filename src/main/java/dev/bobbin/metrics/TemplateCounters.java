package dev.bobbin.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.dispatch.CommitListener;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.schedule.Skip;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.util.EnumSet;
import java.util.stream.Stream;

/** Counts templates' runs and schedules' skipped times. The series are there from the start, so that the first of each shows. */
@Startup
@Singleton
final class TemplateCounters implements CommitListener {
    private final MeterRegistry registry;

    TemplateCounters(MeterRegistry registry, Tenants tenants) {
        this.registry = registry;
        for (Tenant tenant : tenants.all()) {
            Stream.of(JobStatus.values()).filter(JobStatus::isFinal).forEach(status -> runs(tenant.name(), status));
            EnumSet.complementOf(EnumSet.of(Skip.Reason.OTHER)).forEach(reason -> skips(tenant.name(), reason));
        }
    }

    @Override
    public void committed(Decisions decisions) {
        for (JobState job : decisions.results()) {
            if (job.submission().run().isPresent()) {
                runs(job.id().tenant(), job.status()).increment();
            }
        }
        for (Decisions.Skipped skipped : decisions.skips()) {
            skips(skipped.template().tenant(), skipped.skip().reason())
                    .increment(requireNonNullElse(skipped.skip().count(), Skip.MAX_COUNTED));
        }
    }

    private Counter runs(String tenant, JobStatus status) {
        return Counter.builder("bobbin.template.runs")
                .description("Runs of templates that have ended")
                .tags("tenant", tenant, "status", status.name())
                .register(registry);
    }

    private Counter skips(String tenant, Skip.Reason reason) {
        return Counter.builder("bobbin.schedule.skips")
                .description("Times of schedules that got no run")
                .tags("tenant", tenant, "reason", reason.code())
                .register(registry);
    }
}
