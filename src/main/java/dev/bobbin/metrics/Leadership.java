package dev.bobbin.metrics;

import dev.bobbin.dispatch.Dispatcher;
import dev.bobbin.health.Probes;
import jakarta.inject.Singleton;

/** Whether this replica is the one that reports for the whole installation. */
@Singleton
final class Leadership {
    private final Dispatcher dispatcher;
    private final Probes probes;

    Leadership(Dispatcher dispatcher, Probes probes) {
        this.dispatcher = dispatcher;
        this.probes = probes;
    }

    /** A dispatcher that is cut off from Kafka dispatches nothing, and cannot learn that it has a successor. */
    boolean isHeld() {
        return dispatcher.isLeading() && probes.reachesKafka();
    }
}
