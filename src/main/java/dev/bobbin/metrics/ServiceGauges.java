package dev.bobbin.metrics;

import dev.bobbin.health.Finding;
import dev.bobbin.health.Probes;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;

/** Who leads, what this replica can reach, and how far behind the requests the installation is. */
@Singleton
final class ServiceGauges extends Collector {
    private final Leadership leadership;
    private final Probes probes;
    private final RequestLag requestLag;

    ServiceGauges(Leadership leadership, Probes probes, RequestLag requestLag) {
        this.leadership = leadership;
        this.probes = probes;
        this.requestLag = requestLag;
    }

    @Override
    public List<MetricFamilySamples> collect() {
        boolean leads = leadership.isHeld();
        GaugeMetricFamily leading = new GaugeMetricFamily(
                "bobbin_dispatcher_leading", "1 on the replica that is the dispatcher", leads ? 1 : 0);

        GaugeMetricFamily up =
                new GaugeMetricFamily("bobbin_dependency_up", "1 if it answers this replica", List.of("dependency"));
        for (Finding finding : probes.all()) {
            up.addMetric(List.of(finding.subject().toLowerCase(Locale.ROOT).replace(" ", "")), finding.ok() ? 1 : 0);
        }

        GaugeMetricFamily lag = new GaugeMetricFamily(
                "bobbin_request_lag_records", "Requests that wait in a topic", List.of("tenant", "topic"));
        if (leads) {
            requestLag
                    .latest()
                    .forEach((topic, records) ->
                            lag.addMetric(List.of(requestLag.tenantOf(topic), topic), (double) records));
        }
        return List.of(leading, up, lag);
    }
}
