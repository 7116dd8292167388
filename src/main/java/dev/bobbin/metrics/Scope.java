package dev.bobbin.metrics;

import io.micrometer.core.instrument.Tags;
import java.util.List;

/** The labels that every metric about jobs has, and that the dashboard filters by. */
record Scope(String tenant, String type, String queue) {
    static final List<String> LABELS = List.of("tenant", "type", "queue");

    /** In the order of {@link #LABELS}. */
    List<String> values() {
        return List.of(tenant, type, queue);
    }

    Tags tags() {
        return Tags.of("tenant", tenant, "type", type, "queue", queue);
    }
}
