package dev.bobbin.jobtype.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.MinMaxPriorityQueue;
import dev.bobbin.job.Json;
import dev.bobbin.tasks.protocol.IngestFile;
import java.util.Comparator;

/** The few files that a result shows: those with a fault, then the largest that were copied. */
final class Highlights {
    private static final int MAX_FILES = 20;
    private static final Comparator<IngestFile> ORDER = Comparator.comparing(
                    (IngestFile file) -> file.fault() == IngestFile.Fault.NONE)
            .thenComparing(Comparator.comparingLong(IngestFile::size).reversed())
            .thenComparing(IngestFile::name);

    private final MinMaxPriorityQueue<IngestFile> files =
            MinMaxPriorityQueue.orderedBy(ORDER).maximumSize(MAX_FILES).create();

    void add(IngestFile file) {
        if (file.fault() != IngestFile.Fault.NONE || file.outcome() == IngestFile.Outcome.COPIED) {
            files.add(file);
        }
    }

    JsonNode entries(String root) {
        return Json.MAPPER.valueToTree(files.stream()
                .sorted(ORDER)
                .map(file -> Manifest.Entry.of(file, root))
                .toList());
    }
}
