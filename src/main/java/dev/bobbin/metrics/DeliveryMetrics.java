package dev.bobbin.metrics;

import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.ledger.mail.HeldReplies;
import dev.bobbin.notify.WebhookOutcome;
import dev.bobbin.notify.WebhookSender;
import dev.bobbin.notify.Webhooks;
import io.prometheus.client.Collector;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** How replies and webhooks are getting on. */
@Singleton
final class DeliveryMetrics extends Collector {
    private final Leadership leadership;
    private final HeldReplies replies;
    private final Topics topics;
    private final Webhooks webhooks;

    DeliveryMetrics(Leadership leadership, LedgerView view, Topics topics, Webhooks webhooks) {
        this.leadership = leadership;
        this.replies = view.letters().replies();
        this.topics = topics;
        this.webhooks = webhooks;
    }

    @Override
    public List<MetricFamilySamples> collect() {
        GaugeMetricFamily undelivered = new GaugeMetricFamily(
                "bobbin_undelivered_replies", "Replies that wait in the ledger for their topics", List.of("tenant"));
        CounterMetricFamily dropped = new CounterMetricFamily(
                "bobbin_dropped_replies_total", "Replies that were given up", List.of("tenant"));
        for (String tenant : topics.byTenant().keySet()) {
            if (leadership.isHeld()) {
                undelivered.addMetric(List.of(tenant), replies.countOf(tenant));
            }
            dropped.addMetric(List.of(tenant), replies.droppedOf(tenant));
        }

        CounterMetricFamily posts = new CounterMetricFamily(
                "bobbin_webhook_posts_total", "Tries at posting a result", List.of("webhook", "outcome"));
        GaugeMetricFamily delay = new GaugeMetricFamily(
                "bobbin_webhook_delay_seconds",
                "The age of the oldest result that waits to be posted",
                List.of("webhook"));
        for (WebhookSender sender : webhooks.all()) {
            for (WebhookOutcome outcome : WebhookOutcome.values()) {
                posts.addMetric(List.of(sender.name(), outcome.name().toLowerCase(Locale.ROOT)), (double)
                        sender.countOf(outcome));
            }
            delay.addMetric(List.of(sender.name()), sender.delay(Instant.now()).toMillis() / 1000.0);
        }
        return List.of(undelivered, dropped, posts, delay);
    }
}
