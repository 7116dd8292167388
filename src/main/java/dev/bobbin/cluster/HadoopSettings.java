package dev.bobbin.cluster;

import io.smallrye.config.ConfigMapping;
import java.util.Map;
import java.util.Optional;

/** Where the cluster is. */
@ConfigMapping(prefix = "bobbin.hadoop")
public interface HadoopSettings {
    /** The folder with the cluster's {@code *-site.xml}. */
    Optional<String> confDir();

    /** Overrides for any Hadoop key. */
    Map<String, String> properties();

    /** Bobbin's own folder on the default file system; by default {@code .bobbin} in the service user's home. */
    Optional<String> workDir();
}
