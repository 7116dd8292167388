package dev.bobbin.jobtype.wordcount;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.JobId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Where below {@code outputPath} a result goes. */
public enum OutputLayout {
    /** {@code OUT/yyyyMMdd_HHmmss_JOBID} */
    TIMESTAMPED,
    /** {@code OUT/dt=yyyy-MM-dd/yyyyMMdd_HHmmss_JOBID} */
    DAILY,
    /** {@code OUT} itself. */
    EXACT;

    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("yyyyMMdd_HHmmss", Locale.ROOT);

    Location target(Location outputPath, ZonedDateTime submitTime, JobId jobId) {
        String name = TIMESTAMP.format(submitTime) + "_" + jobId;
        return switch (this) {
            case TIMESTAMPED -> outputPath.child(name);
            case DAILY -> outputPath.child("dt=" + submitTime.toLocalDate()).child(name);
            case EXACT -> outputPath;
        };
    }

    /** Near the target, for one rename to cover the distance; not in a day's folder, which a failed job must not make. */
    Location scratchParent(Location outputPath) {
        return this == EXACT ? outputPath.parent() : outputPath;
    }
}
