package dev.bobbin.admission;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.ZoneId;

/** The zone of a schedule that names none, and of the dates in a pipeline's placeholders. */
@ConfigMapping(prefix = "bobbin")
public interface ZoneSettings {
    @WithDefault("UTC")
    ZoneId timeZone();
}
