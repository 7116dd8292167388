package dev.bobbin.dispatch;

import dev.bobbin.decide.Limits;
import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** The dispatcher's limits and clocks. */
@ConfigMapping(prefix = "bobbin")
public interface DispatchSettings {
    @WithDefault("20")
    int maxRunning();

    @WithDefault("20000")
    int maxWaiting();

    /** The most memory that the waiting jobs' requests may take. */
    @WithDefault("96M")
    MemorySize maxWaitingSize();

    @WithDefault("7d")
    Duration retention();

    /** How long {@code after} and a cancel wait for an id that has not been submitted yet. */
    @WithDefault("10m")
    Duration unknownIdWait();

    @WithDefault("5s")
    Duration retryDelay();

    /** How long a silent dispatcher keeps its place. Brokers accept no less than 6 s by default. */
    @WithDefault("8s")
    Duration sessionTimeout();

    default Limits limits() {
        return new Limits(
                maxRunning(), maxWaiting(), maxWaitingSize().asLongValue(), retention(), unknownIdWait(), retryDelay());
    }
}
