package dev.bobbin.jobtype.spark;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithName;
import java.util.Optional;

/** The operator's Spark distribution. */
@ConfigMapping(prefix = "bobbin.spark")
public interface SparkSettings {
    /** The folder that holds its {@code jars}. Without one, Spark requests are rejected. */
    Optional<String> home();

    /** Where {@code spark-defaults.conf} is; by default {@code conf} in the home. */
    Optional<String> confDir();

    /** How many drivers a service without a cluster runs at once, since each is a JVM on its own machine. */
    @WithName("local.max-running")
    @WithDefault("2")
    int localMaxRunning();
}
