package dev.bobbin.metrics;

import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;

/** Gauges whose series come and go are worked out at each scrape, which Micrometer's own cannot do. */
@Startup
@Singleton
final class GaugeRegistration {
    @SuppressWarnings("deprecation") // It is the registry that Quarkus serves.
    GaugeRegistration(
            PrometheusMeterRegistry registry,
            JobGauges jobs,
            ServiceGauges service,
            DeliveryMetrics deliveries,
            ScheduleGauges schedules) {
        schedules.register(registry.getPrometheusRegistry());
        jobs.register(registry.getPrometheusRegistry());
        service.register(registry.getPrometheusRegistry());
        deliveries.register(registry.getPrometheusRegistry());
    }
}
