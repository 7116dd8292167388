package dev.bobbin.notify;

import static java.util.Objects.requireNonNull;

import dev.bobbin.dispatch.DispatchSettings;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.Topics;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** Every webhook that the operator has named. */
@Singleton
public final class Webhooks {
    private final List<WebhookSender> senders = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    Webhooks(WebhookSettings settings, KafkaClients kafka, Topics topics, DispatchSettings dispatch) {
        Instant start = Instant.now();
        new TreeMap<>(settings.webhooks()).forEach((name, given) -> {
            try {
                Webhook hook = new Webhook(name, given, topics.byTenant().keySet());
                senders.add(new WebhookSender(
                        hook,
                        hook.tenants().stream()
                                .map(tenant -> requireNonNull(topics.byTenant().get(tenant))
                                        .results())
                                .toList(),
                        pending -> new ResultFeed(
                                kafka, topics.webhook(name), dispatch.sessionTimeout(), pending, start)));
            } catch (IllegalArgumentException e) {
                problems.add(String.valueOf(e.getMessage()));
            }
        });
    }

    /** What is wrong with the settings, each with its remedy. */
    public List<String> problems() {
        return List.copyOf(problems);
    }

    public List<WebhookSender> all() {
        return List.copyOf(senders);
    }

    public void start() {
        senders.forEach(sender -> sender.loop().start());
    }

    public void stop() {
        senders.forEach(sender -> sender.loop().stop());
    }
}
