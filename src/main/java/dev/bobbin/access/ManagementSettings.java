package dev.bobbin.access;

import io.smallrye.config.ConfigMapping;
import java.util.Optional;
import java.util.OptionalInt;

/** A second listener, for health and metrics. Quarkus's own cannot be switched on at run time. */
@ConfigMapping(prefix = "bobbin.management")
public interface ManagementSettings {
    OptionalInt port();

    /** By default {@code quarkus.http.host}. */
    Optional<String> host();

    /** Opens the metrics that name jobs on this port. It grants nothing else, and does not turn authentication on. */
    Optional<String> token();

    /** In place of the token. It is read anew while the service runs, and need not exist yet. */
    Optional<String> tokenFile();
}
