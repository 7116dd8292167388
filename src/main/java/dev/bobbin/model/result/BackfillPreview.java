package dev.bobbin.model.result;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/**
 * The answer to a dry run of a back-fill.
 *
 * @param toRun how many of the {@code total} times would get a run
 * @param times the first {@link #MAX_LISTED}
 */
public record BackfillPreview(String template, ZoneId timeZone, int total, int toRun, List<Time> times) {
    public static final int MAX_LISTED = 1_000;

    /** {@code before} is what has become of the time so far: none, running, succeeded, failed or unknown. */
    public record Time(Instant time, String before, boolean runs) {}
}
