package dev.bobbin.dispatch;

import dev.bobbin.model.JobId;
import dev.bobbin.model.state.Limits;
import dev.bobbin.tenant.TenantSettings;
import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The dispatcher's limits and clocks. */
@ConfigMapping(prefix = "bobbin")
public interface DispatchSettings {
    @WithDefault("20")
    int maxRunning();

    @WithDefault("20000")
    int maxWaiting();

    /** The most heap that the waiting jobs may take. */
    Optional<MemorySize> maxWaitingSize();

    /** The most heap that the index of all remembered jobs may take. */
    Optional<MemorySize> maxRememberedSize();

    @WithDefault("7d")
    Duration retention();

    /** How long {@code after} and a cancel wait for an id that has not been submitted yet. */
    @WithDefault("10m")
    Duration unknownIdWait();

    @WithDefault("5s")
    Duration retryDelay();

    /** How many calls a second the looks for {@code waitFor} may make to one file system, over all jobs. */
    @WithDefault("50")
    int waitForRate();

    /** How long a silent dispatcher keeps its place. Brokers accept no less than 6 s by default. */
    @WithDefault("8s")
    Duration sessionTimeout();

    /** Each tenant has an equal share, so that none can use up another's. */
    default Limits limits(TenantSettings tenants) {
        // What the service needs for itself, its clients and its buffers is set aside first.
        long spare = Math.max(32L << 20, Runtime.getRuntime().maxMemory() - (128L << 20));
        int shares = tenants.served().size();
        int running = Math.max(1, maxRunning() / shares);
        Map<String, Integer> byTenant = new HashMap<>(Map.of(JobId.DEFAULT_TENANT, running));
        tenants.tenants()
                .forEach((name, team) -> byTenant.put(name, team.maxRunning().orElse(running)));
        return new Limits(
                maxRunning(),
                Math.max(1, maxWaiting() / shares),
                maxWaitingSize().map(MemorySize::asLongValue).orElse(Math.min(96L << 20, spare / 5)) / shares,
                maxRememberedSize().map(MemorySize::asLongValue).orElse(spare / 4 * 3) / shares,
                retention(),
                unknownIdWait(),
                retryDelay(),
                byTenant);
    }
}
