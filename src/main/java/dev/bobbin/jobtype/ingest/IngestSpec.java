package dev.bobbin.jobtype.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.jobtype.Selections;
import dev.bobbin.model.state.JobState;
import dev.bobbin.tasks.names.Selection;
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
        @Nullable Boolean dryRun,
        @Nullable String marker,
        @Nullable String modifiedSince,
        @Nullable String modifiedBefore,
        @Nullable Boolean followLinks,
        @Nullable Integer minFiles) {
    private static final Duration AGE_FOR_REMOVAL = Duration.ofMinutes(5);

    static IngestSpec of(JobState ingest) {
        return ingest.request().spec().as(IngestSpec.class);
    }

    boolean removesSources() {
        return afterCopy != null && afterCopy != AfterCopy.KEEP;
    }

    boolean isDryRun() {
        return Boolean.TRUE.equals(dryRun);
    }

    /** The default goes by the request as it was sent, so that it also guards the rerun of a job from release 0.1.0. */
    Duration minAgeOf(JsonNode asSent) {
        return asSent.hasNonNull("minAge") ? requireNonNull(minAge) : usualMinAge();
    }

    Duration usualMinAge() {
        return removesSources() && marker == null ? AGE_FOR_REMOVAL : Duration.ZERO;
    }

    Markers markers() {
        return new Markers(marker == null ? null : Marker.parse(marker));
    }

    int leastFiles() {
        return requireNonNullElse(minFiles, 0);
    }

    Location output() {
        return Location.parse(requireNonNull(outputPath));
    }

    int connections() {
        return requireNonNull(maxConnections);
    }

    Selection selection() {
        return Selections.of(include, exclude);
    }
}
