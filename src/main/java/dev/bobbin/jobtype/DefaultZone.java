package dev.bobbin.jobtype;

import io.smallrye.config.WithDefault;
import java.time.ZoneId;

/** The zone of every date or time that names none: in schedules, placeholders, output paths and an ingest's filters. */
public interface DefaultZone {
    @WithDefault("UTC")
    ZoneId timeZone();
}
