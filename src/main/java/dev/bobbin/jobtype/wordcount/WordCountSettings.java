package dev.bobbin.jobtype.wordcount;

import dev.bobbin.jobtype.LocalLimit;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithName;
import java.time.ZoneId;

/** Limits on a word count's inputs, and how its outputs are named. */
@ConfigMapping(prefix = "bobbin")
public interface WordCountSettings extends LocalLimit {
    /** For the dates in output paths. */
    @WithDefault("UTC")
    ZoneId timeZone();

    /** The most files in one job, all of which the service holds in memory while it plans. */
    @WithName("wordcount.max-files")
    @WithDefault("250000")
    int maxFiles();
}
