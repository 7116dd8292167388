package dev.bobbin.tenant;

import io.smallrye.config.ConfigMapping;
import java.util.List;
import java.util.Optional;

/** Which paths jobs may read and write. Each entry is a URI prefix, compared by whole names. */
@ConfigMapping(prefix = "bobbin.paths")
public interface PathSettings {
    /** By default the default file system, unless it is local. */
    Optional<List<String>> allowed();

    /** Adds to {@link #allowed()} without replacing its default. */
    Optional<List<String>> alsoAllowed();

    /** Out of reach even below an allowed prefix. */
    Optional<List<String>> denied();

    /** What {@code standalone} and {@code demo} add to the allowed prefixes. */
    Optional<List<String>> standaloneFolders();

    /** Their data folder, which is never within reach. */
    Optional<List<String>> standaloneData();
}
