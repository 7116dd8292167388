package dev.bobbin.files;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** The limits on the files that callers upload. */
@ConfigMapping(prefix = "bobbin.uploads")
public interface UploadSettings {
    /** Of one file. Zero turns uploads off. */
    @WithDefault("2G")
    MemorySize maxSize();

    /** Of all of one tenant's files. */
    @WithDefault("20G")
    MemorySize maxTotal();

    @WithDefault("24h")
    Duration lifetime();
}
