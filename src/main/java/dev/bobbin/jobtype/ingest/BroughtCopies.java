package dev.bobbin.jobtype.ingest;

import static java.util.Objects.requireNonNull;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.JobState;
import dev.bobbin.tasks.ingest.Digests;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.SetAside;
import dev.bobbin.tasks.protocol.Copy;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Finds where each version that a successful ingest brought is now: in its place, or set aside. */
final class BroughtCopies {
    private static final int MAX_NAMED = 5;
    private static final long NO_TIME = Long.MIN_VALUE;

    private record Sought(Copy copy, String checksum) {
        static Sought of(ManifestEntry entry) {
            Instant time = entry.copyTime();
            return new Sought(
                    new Copy(
                            requireNonNull(entry.target()), entry.size(), time == null ? NO_TIME : time.toEpochMilli()),
                    requireNonNull(entry.checksum()));
        }

        Sought timeless() {
            return new Sought(new Copy(copy.target, copy.size, NO_TIME), checksum);
        }
    }

    private final Mirror mirror;
    private final List<JobState> runs;
    private @Nullable Map<Copy, Copy> setAside;

    /** The last run is the ingest, and the others are the earlier tries at its work. */
    BroughtCopies(Mirror mirror, List<JobState> runs) {
        this.mirror = mirror;
        this.runs = runs;
    }

    List<Copy> find() throws IOException {
        JobState ingest = runs.get(runs.size() - 1);
        Path manifest = Manifest.path(mirror, ingest, ingest.attempts().size());
        if (mirror.status(manifest).isEmpty()) {
            throw new JobException(
                    ErrorCode.INPUT_NOT_FOUND,
                    "The manifest " + Texts.quote(manifest) + " of " + Texts.quote(ingest.id())
                            + " is gone. Restore it, or name the files in inputPaths.");
        }
        List<Sought> sought = new ArrayList<>();
        if (Manifest.readBrought(mirror, manifest, entry -> sought.add(Sought.of(entry))) == 1) {
            sought.clear();
            sought.addAll(ofVersionOne());
        }
        Map<String, Copy> inPlace =
                mirror.copiesAt(sought.stream().map(one -> one.copy.target).collect(Collectors.toSet()));
        Set<Copy> found = new HashSet<>();
        List<String> missing = new ArrayList<>();
        for (Sought one : sought) {
            // Two versions with the same bytes must not both be found in one file.
            if (!locate(one, inPlace.get(one.copy.target)).map(found::add).orElse(false)) {
                missing.add(one.copy.target);
            }
        }
        if (!missing.isEmpty()) {
            throw notAsBrought(mirror, missing, "since " + Texts.quote(ingest.id()) + " ran");
        }
        return List.copyOf(found);
    }

    private Optional<Copy> locate(Sought sought, @Nullable Copy inPlace) throws IOException {
        if (sought.copy.equals(inPlace)) {
            return Optional.of(sought.copy);
        }
        if (setAside == null) {
            setAside = new SetAside(mirror).all();
        }
        if (setAside.containsKey(sought.copy)) {
            return Optional.of(setAside.get(sought.copy));
        }
        if (inPlace == null || inPlace.size != sought.copy.size) {
            return Optional.empty();
        }
        // A file that was touched, or restored from a backup, has a new time and the same bytes.
        try (InputStream in = mirror.fileSystem().open(mirror.resolve(inPlace.target))) {
            return Digests.matches(in, sought.checksum) ? Optional.of(inPlace) : Optional.empty();
        }
    }

    /** Such a job brought what any of its tries copied, and only the receipts have the copies' times. */
    private List<Sought> ofVersionOne() throws IOException {
        Set<String> names = runs.stream().map(Runs::of).collect(Collectors.toSet());
        Map<Sought, Sought> byContent = new HashMap<>();
        Unowned.find(mirror, id -> false, receipt -> names.contains(receipt.run))
                .present()
                .values()
                .forEach(receipt -> {
                    Sought landed = new Sought(receipt.copy, receipt.file.checksum());
                    byContent.put(landed.timeless(), landed);
                });
        for (JobState run : runs) {
            for (int attempt = 1; attempt <= run.attempts().size(); attempt++) {
                Path manifest = Manifest.path(mirror, run, attempt);
                if (mirror.status(manifest).isPresent()) {
                    Manifest.readBrought(
                            mirror,
                            manifest,
                            entry -> byContent.putIfAbsent(Sought.of(entry).timeless(), Sought.of(entry)));
                }
            }
        }
        return List.copyOf(byContent.values());
    }

    static JobException notAsBrought(Mirror mirror, List<String> targets, String when) throws IOException {
        List<String> named = new ArrayList<>();
        for (String target : targets.stream().sorted().limit(MAX_NAMED).toList()) {
            named.add(Texts.quote(Location.of(mirror.resolve(target))));
        }
        String more = targets.size() > MAX_NAMED ? " and " + (targets.size() - MAX_NAMED) + " more" : "";
        return new JobException(
                ErrorCode.INPUT_NOT_FOUND,
                "inputFrom counts only the versions that the ingest brought, and " + String.join(", ", named) + more
                        + (targets.size() == 1 ? " was" : " were") + " replaced, changed or deleted " + when
                        + ". Restore what was brought and rerun this job, or name the files in inputPaths. Where a later"
                        + " ingest replaces files, give ingests and their counts one 'name', so that they take turns.");
    }
}
