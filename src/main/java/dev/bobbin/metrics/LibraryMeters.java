package dev.bobbin.metrics;

import io.micrometer.core.instrument.config.MeterFilter;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Set;

/** Holds the meters of Quarkus and the JVM to the same rules as Bobbin's own. */
@Singleton
final class LibraryMeters {
    private static final Set<String> METHODS = Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");

    /** Their names or missing descriptions fail {@code promtool check metrics}. */
    private static final Set<String> MALFORMED =
            Set.of("http.server.active.requests", "http.server.connections", "process.cpu.time", "system.cpu.count");

    /** A caller can send any word as a method. */
    @Produces
    @Singleton
    MeterFilter boundedMethods() {
        return MeterFilter.replaceTagValues("method", method -> METHODS.contains(method) ? method : "other");
    }

    @Produces
    @Singleton
    MeterFilter wellFormedOnly() {
        return MeterFilter.deny(meter -> MALFORMED.contains(meter.getName()));
    }
}
