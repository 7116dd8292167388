package dev.bobbin.cluster.yarn;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Optional;

/** How jobs go to YARN. */
@ConfigMapping(prefix = "bobbin.yarn")
public interface YarnSettings {
    /** The queue of requests that name none; by default the cluster's own default. */
    Optional<String> queue();

    /** The queue of the containers in which users' drivers run; by default {@link #queue()}. */
    Optional<String> launcherQueue();

    /** The pause between two looks at the running applications. It grows when the ResourceManager is slow. */
    @WithDefault("50ms")
    Duration pollInterval();
}
