package dev.bobbin.jobtype;

import dev.bobbin.cluster.Cluster;
import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.WithName;
import java.util.Optional;

/** How much the local engine takes, for the settings of each job type that can run on it. */
public interface LocalLimit {
    /** By default 64M with a cluster, and any amount without. */
    @WithName("local.max-input")
    Optional<MemorySize> localMaxInput();

    default long localBytes(Cluster cluster) {
        return localMaxInput()
                .map(MemorySize::asLongValue)
                .orElse(cluster.hadoop().hasCluster() ? 64L << 20 : Long.MAX_VALUE);
    }
}
