package dev.bobbin.jobtype.wordcount;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.JobId;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Where below {@code outputPath} a result goes. */
public enum OutputLayout {
    /** {@code OUT/yyyyMMdd_HHmmss_JOBID} */
    TIMESTAMPED,
    /** {@code OUT/dt=yyyy-MM-dd/yyyyMMdd_HHmmss_JOBID} */
    DAILY,
    /** {@code OUT/dt=yyyy-MM-dd}, which a later result for that day replaces. */
    TABLE,
    /** {@code OUT} itself. */
    EXACT;

    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("yyyyMMdd_HHmmss", Locale.ROOT);

    Location target(Location outputPath, ZonedDateTime nominalTime, LocalDate day, JobId jobId) {
        String name = TIMESTAMP.format(nominalTime) + "_" + jobId;
        return switch (this) {
            case TIMESTAMPED -> outputPath.child(name);
            case DAILY -> dayFolder(outputPath, day).child(name);
            case TABLE -> dayFolder(outputPath, day);
            case EXACT -> outputPath;
        };
    }

    static Location dayFolder(Location outputPath, LocalDate day) {
        return outputPath.child("dt=" + day);
    }

    /** Whether a later job can have the same target, and so replace all that is in it. */
    boolean reusesTargets() {
        return this == TABLE || this == EXACT;
    }

    /** Near the target, for one rename to cover the distance; not in a day's folder, which a failed job must not make. */
    Location scratchParent(Location outputPath, Location target) {
        return reusesTargets() ? target.parent() : outputPath;
    }
}
