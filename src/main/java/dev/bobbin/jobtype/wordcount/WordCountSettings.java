package dev.bobbin.jobtype.wordcount;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithName;
import java.time.ZoneId;
import java.util.Optional;

/** Limits on a word count's inputs, and how its outputs are named. */
@ConfigMapping(prefix = "bobbin")
public interface WordCountSettings {
    /** For the dates in output paths. */
    @WithDefault("UTC")
    ZoneId timeZone();

    /** The most input that the local engine takes: by default 64M with a cluster, and any amount without. */
    @WithName("local.max-input")
    Optional<MemorySize> localMaxInput();

    /** The most files in one job, all of which the service holds in memory while it plans. */
    @WithName("wordcount.max-files")
    @WithDefault("250000")
    int maxFiles();
}
