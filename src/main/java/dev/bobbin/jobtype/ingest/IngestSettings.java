package dev.bobbin.jobtype.ingest;

import dev.bobbin.jobtype.DefaultZone;
import dev.bobbin.jobtype.LocalLimit;
import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithName;

/** The settings of ingest jobs, whatever their server. */
@ConfigMapping(prefix = "bobbin")
public interface IngestSettings extends LocalLimit, DefaultZone {
    /** The most files and folders that one job selects, and that one folder may hold. Planning keeps them in memory. */
    @WithName("ingest.max-files")
    @WithDefault("500000")
    int maxFiles();

    /** A job gets one more task for each such amount of work. */
    @WithName("ingest.bytes-per-task")
    @WithDefault("2G")
    MemorySize bytesPerTask();

    /** Whether a short copy in one container starts its master without web pages, which is faster. */
    @WithName("ingest.headless-master")
    @WithDefault("${bobbin.wordcount.headless-master:true}")
    boolean headlessMaster();
}
