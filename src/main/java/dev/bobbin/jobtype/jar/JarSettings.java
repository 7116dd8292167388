package dev.bobbin.jobtype.jar;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Optional;

/** What users' jars may take. */
@ConfigMapping(prefix = "bobbin.jars")
public interface JarSettings {
    /** How long a cached file is kept after its last use. */
    @WithDefault("7d")
    Duration cacheRetention();

    /** The most memory that all running launchers may hold; by default what the queue's share for masters leaves. */
    Optional<MemorySize> launcherMemory();

    /** Whether launchers and drivers' jobs get Bobbin's subclasses of Hadoop's application master, which wait less. */
    @WithDefault("${bobbin.wordcount.headless-master:true}")
    boolean ownMasters();
}
