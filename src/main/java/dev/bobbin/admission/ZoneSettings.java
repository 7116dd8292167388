package dev.bobbin.admission;

import dev.bobbin.jobtype.DefaultZone;
import io.smallrye.config.ConfigMapping;

/** The zone of a schedule that names none, and of the dates in a pipeline's placeholders. */
@ConfigMapping(prefix = "bobbin")
public interface ZoneSettings extends DefaultZone {}
