package dev.bobbin.jobtype.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.hadoop.Location;
import dev.bobbin.tasks.protocol.AfterCopy;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of an {@code ftp-ingest} request. Admission fills in or checks what the accessors below rely on. */
public record IngestSpec(
        @Nullable String server,
        @Nullable String sourcePath,
        @Nullable String outputPath,

        @Nullable List<String> include,

        @Nullable List<String> exclude,

        @Nullable Duration minAge,
        @Nullable Boolean overwrite,
        @Nullable Integer maxConnections,
        @Nullable Long maxBytesPerSecond,
        @Nullable AfterCopy afterCopy,
        @Nullable String moveTo,
        @Nullable Boolean dryRun) {

    Location output() {
        return Location.parse(requireNonNull(outputPath));
    }

    int connections() {
        return requireNonNull(maxConnections);
    }

    Selection selection() {
        return new Selection(requireNonNullElse(include, List.of()), requireNonNullElse(exclude, List.of()));
    }
}
