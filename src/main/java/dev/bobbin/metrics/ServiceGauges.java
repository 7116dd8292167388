package dev.bobbin.metrics;

import dev.bobbin.dispatch.TenantShares;
import dev.bobbin.health.Finding;
import dev.bobbin.health.Probes;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.ledger.mail.Mailbox;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import jakarta.inject.Singleton;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Who leads, what this replica can reach, and how far behind the requests the installation is. */
@Singleton
final class ServiceGauges extends Collector {
    private final Leadership leadership;
    private final Probes probes;
    private final RequestLag requestLag;
    private final LedgerView view;
    private final Topics topics;
    private final TenantShares shares;

    ServiceGauges(
            Leadership leadership,
            Probes probes,
            RequestLag requestLag,
            LedgerView view,
            Topics topics,
            TenantShares shares) {
        this.shares = shares;
        this.view = view;
        this.topics = topics;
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
        GaugeMetricFamily paused = new GaugeMetricFamily(
                "bobbin_dispatch_paused", "1 during maintenance, when nothing new starts", List.of());
        if (leads) {
            paused.addMetric(List.of(), view.jobs().occupancy().maintenance().paused() ? 1 : 0);
        }
        return List.of(leading, paused, up, lag, undelivered(leads), sharesUsed(leads));
    }

    private GaugeMetricFamily sharesUsed(boolean leads) {
        GaugeMetricFamily family = new GaugeMetricFamily(
                "bobbin_share_used_ratio",
                "The part of its share of a limit that a tenant uses",
                List.of("tenant", "limit"));
        if (leads) {
            shares.all().forEach(share -> family.addMetric(List.of(share.tenant(), share.setting()), share.used()));
        }
        return family;
    }

    private GaugeMetricFamily undelivered(boolean leads) {
        GaugeMetricFamily family = new GaugeMetricFamily(
                "bobbin_undelivered_records",
                "Records that wait in the ledger for a topic that refuses writes",
                List.of("tenant", "topic"));
        Map<Mailbox, Integer> held = new HashMap<>(view.letters().counts());
        for (String tenant : topics.byTenant().keySet()) {
            Arrays.stream(Mailbox.Kind.values()).forEach(kind -> held.putIfAbsent(new Mailbox(tenant, kind), 0));
        }
        if (leads) {
            held.forEach((mailbox, letters) -> family.addMetric(
                    List.of(mailbox.tenant(), mailbox.topicIn(topics).orElse("unknown " + mailbox.kind())), letters));
        }
        return family;
    }
}
