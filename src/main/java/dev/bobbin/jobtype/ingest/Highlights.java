package dev.bobbin.jobtype.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.MinMaxPriorityQueue;
import dev.bobbin.model.Json;
import java.util.Comparator;

/** The few files that a result shows: those with a fault, then the largest that were brought. */
final class Highlights {
    private static final int MAX_FILES = 20;

    private record Shown(ManifestEntry entry, boolean hasFault) {}

    private static final Comparator<Shown> ORDER = Comparator.comparing((Shown file) -> !file.hasFault)
            .thenComparing(file -> file.entry.size(), Comparator.reverseOrder())
            .thenComparing(file -> file.entry.source());

    private final MinMaxPriorityQueue<Shown> files =
            MinMaxPriorityQueue.orderedBy(ORDER).maximumSize(MAX_FILES).create();

    void add(ManifestEntry entry, boolean hasFault) {
        if (hasFault || entry.wasBrought()) {
            files.add(new Shown(entry, hasFault));
        }
    }

    JsonNode entries() {
        return Json.MAPPER.valueToTree(
                files.stream().sorted(ORDER).map(Shown::entry).toList());
    }
}
