package dev.bobbin.jobtype.wordcount.counting;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;

/** How word counts guess charsets and share out their work. Sizes are of plain text, or of work that takes as long. */
@ConfigMapping(prefix = "bobbin.wordcount")
public interface CountingSettings {
    /** The legacy charsets that win, in this order, where the evidence is even. */
    @WithDefault("GB18030")
    List<String> preferredCharsets();

    /** The most files in one job, all of which the service holds in memory; also the most members of archives. */
    @WithDefault("250000")
    int maxFiles();

    /** The most threads, and so cores, of a count that runs in one container or in the service. */
    @WithDefault("4")
    int maxThreads();

    /** Up to here, starting more containers takes longer than counting in the first. */
    @WithDefault("2048")
    long singleContainerMb();

    /** Whether a count in one container starts its master without web pages, which is faster. */
    @WithDefault("true")
    boolean headlessMaster();

    /** The work of one map task in a larger count. */
    @WithDefault("1024")
    long splitMb();

    /** A larger count has one reducer for each so much text. */
    @WithDefault("4096")
    long reducerMb();
}
