package dev.bobbin.jobtype.ingest;

import dev.bobbin.tasks.ingest.mirror.Receipt;
import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.protocol.Copy;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Outcome;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One file, as a manifest and a result show it.
 *
 * @param target relative to the output folder
 * @param time the source's
 * @param change what copying it did, or would do, to the output
 * @param copyTime the copy's, which with its size tells it from any other version
 * @param copiedBy the job that an inherited file comes from
 */
record ManifestEntry(
        String source,
        @Nullable String target,
        long size,
        @Nullable Instant time,
        @Nullable String checksum,
        String outcome,
        @Nullable String change,
        @Nullable Instant copyTime,
        @Nullable String copiedBy,
        @Nullable String note) {
    static final String NEW = "new";
    static final String REPLACED = "replaced";
    static final String INHERITED = "inherited";

    private static final String COPIED = "copied";

    static ManifestEntry of(IngestFile file, String root) {
        return of(file, root, file.outcome().name().toLowerCase(Locale.ROOT), null);
    }

    static ManifestEntry inherited(Receipt receipt) {
        String root = receipt.origin.substring(receipt.origin.indexOf(':') + 1);
        return of(receipt.file.as(Outcome.SKIPPED), root, INHERITED, Runs.jobIdIn(receipt.run));
    }

    private static ManifestEntry of(IngestFile file, String root, String outcome, @Nullable String copiedBy) {
        Optional<Copy> copy = file.copy().filter(any -> file.isInOutput());
        boolean placed = file.isInOutput() || file.outcome() == Outcome.PENDING;
        return new ManifestEntry(
                RemotePaths.join(root, file.name()),
                placed ? file.copy().map(stored -> stored.target).orElse(file.target()) : null,
                file.size(),
                file.time() == RemoteEntry.UNKNOWN_TIME ? null : Instant.ofEpochMilli(file.time()),
                file.isInOutput() ? file.checksum() : null,
                outcome,
                changeOf(file),
                copy.map(stored -> Instant.ofEpochMilli(stored.time)).orElse(null),
                copiedBy,
                file.note().isEmpty() ? null : file.note());
    }

    static @Nullable String changeOf(IngestFile file) {
        if (file.outcome() == Outcome.PENDING && file.copy().isPresent()) {
            return "compared";
        }
        if (file.outcome() == Outcome.PENDING || file.outcome() == Outcome.COPIED) {
            return file.replaced().isPresent() ? REPLACED : NEW;
        }
        return null;
    }

    /** Whether {@code inputFrom} takes it. */
    boolean wasBrought() {
        return COPIED.equals(outcome) || INHERITED.equals(outcome);
    }
}
