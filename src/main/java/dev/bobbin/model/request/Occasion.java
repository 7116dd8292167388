package dev.bobbin.model.request;

import dev.bobbin.model.JobId;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The time that a pipeline, one of its steps or a template's run is for. A rerun keeps it.
 *
 * @param zone the one in which that time is turned into a date
 * @param run for a template's run, and not for its steps
 * @param pipeline for a step
 */
public record Occasion(
        Instant time,
        ZoneId zone,
        @Nullable TemplateRun run,
        @Nullable JobId pipeline) {

    public static Occasion at(ZonedDateTime time) {
        return new Occasion(time.toInstant(), time.getZone(), null, null);
    }

    public Occasion ofAStepIn(JobId parent) {
        return new Occasion(time, zone, null, parent);
    }

    /** A rerun belongs to no pipeline and no back-fill, which have ended or go on without it. */
    public Occasion ofARerun() {
        return new Occasion(
                time,
                zone,
                run == null
                        ? null
                        : new TemplateRun(run.template(), run.version(), run.trigger(), run.takesTurns(), null, null),
                null);
    }
}
