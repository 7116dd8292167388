package dev.bobbin.jobtype.ingest;

import dev.bobbin.model.Texts;
import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.protocol.IngestFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The markers that one listing found. Without a {@link Marker} nothing is one, and no file needs one. */
final class Markers {
    private final @Nullable Marker marker;
    private final Map<String, IngestFile> found = new HashMap<>();
    private final Set<String> stillNeeded = new HashSet<>();
    private final Set<String> used = new HashSet<>();

    Markers(@Nullable Marker marker) {
        this.marker = marker;
    }

    boolean isMarker(String path) {
        return marker != null && marker.isMarker(path);
    }

    List<String> pathsFor(String file) {
        return marker == null ? List.of() : marker.of(file);
    }

    void add(IngestFile listed) {
        found.put(listed.name(), listed);
    }

    int size() {
        return found.size();
    }

    /** Returns the file, deferred unless a marker covers it. One that is older than the file is an earlier upload's. */
    IngestFile check(IngestFile file) {
        if (marker == null) {
            return file;
        }
        List<String> paths = marker.of(file.name());
        List<IngestFile> there =
                paths.stream().map(found::get).filter(Objects::nonNull).toList();
        if (there.isEmpty()) {
            return file.deferred("Its marker " + Texts.quote(paths.get(0)) + " is not there yet.");
        }
        return there.stream().anyMatch(one -> one.time() >= file.time() || one.time() == RemoteEntry.UNKNOWN_TIME)
                ? file
                : file.deferred("It has changed since its marker "
                        + Texts.quote(there.get(0).name()) + " was written.");
    }

    /** Something stays on the server, so its markers must too. */
    void keepFor(String path) {
        stillNeeded.addAll(pathsFor(path));
    }

    /** The file's folder was not listed, so a marker that is not the file's alone may have others. */
    void keepShared(String path) {
        if (marker != null && marker.canCoverSeveral()) {
            keepFor(path);
        }
    }

    void releaseFor(String path) {
        used.addAll(pathsFor(path));
    }

    List<IngestFile> unneeded() {
        return found.values().stream()
                .filter(one -> !stillNeeded.contains(one.name()))
                .toList();
    }

    /** A marker is usually empty, so these may be data that the pattern fits by mistake. */
    Optional<String> warningOfContent() {
        List<String> names = found.values().stream()
                .filter(one -> one.size() != 0)
                .map(IngestFile::name)
                .sorted()
                .toList();
        return names.stream()
                .findFirst()
                .map(
                        first -> "'marker' fits " + Report.files(names.size()) + " with content, such as "
                                + Texts.quote(first)
                                + ". A marker is not copied, and one with content is never deleted. If it is data, correct 'marker'.");
    }

    /** Those whose files have all been removed. One that never had any may be somebody's data. */
    List<IngestFile> spent() {
        return unneeded().stream().filter(one -> used.contains(one.name())).toList();
    }
}
