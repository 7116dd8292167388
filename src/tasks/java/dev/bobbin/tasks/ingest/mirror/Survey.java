package dev.bobbin.tasks.ingest.mirror;

import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Fault;
import dev.bobbin.tasks.protocol.IngestFile.Outcome;
import dev.bobbin.tasks.protocol.IngestOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares files with the output, to find which are there already and which may not be written. It changes nothing. */
public final class Survey {
    private final Mirror mirror;
    private final IngestOrder order;

    public Survey(Mirror mirror, IngestOrder order) {
        this.mirror = mirror;
        this.order = order;
    }

    /** Updates the pending files in place. One that stays pending may replace the copy that it now describes. */
    public void judge(List<IngestFile> files) throws IOException {
        // Copies first: the receipt of whatever is seen now has already been stored.
        Map<String, Integer> taken = findCopies(files);
        if (taken.isEmpty()) {
            return;
        }
        Map<String, String> otherOrigins = new HashMap<>();
        new Receipts(mirror).scan(receipt -> {
            Integer index = taken.get(receipt.file.name());
            IngestFile file = index == null ? null : files.get(index);
            if (index == null || file == null || !receipt.describes(file.copySize(), file.copyTime())) {
                return;
            }
            if (!receipt.origin.equals(order.origin())) {
                otherOrigins.put(file.name(), receipt.origin.intern());
                return;
            }
            taken.remove(file.name());
            boolean known = file.time() != RemoteEntry.UNKNOWN_TIME;
            if (known && receipt.file.time() == file.time() && receipt.file.size() == file.size()) {
                Outcome outcome = receipt.run.equals(order.run) ? Outcome.COPIED : Outcome.SKIPPED;
                files.set(index, file.as(outcome).withChecksum(receipt.file.checksum()));
            }
        });
        if (!order.overwrite) {
            taken.forEach((name, index) -> files.set(index, foreign(files.get(index), otherOrigins.get(name))));
        }
    }

    private static IngestFile foreign(IngestFile file, @Nullable String origin) {
        String whose = origin == null ? "that Bobbin did not write, or that has changed since" : "from " + origin;
        return file.failed(
                Fault.OUTPUT_EXISTS,
                "The output has a file of this name " + whose + ". Move it away, or set overwrite to replace it.");
    }

    /** Lists each folder once, and returns the places of the files whose names are taken. */
    private Map<String, Integer> findCopies(List<IngestFile> files) throws IOException {
        Map<String, List<Integer>> byFolder = new HashMap<>();
        for (int index = 0; index < files.size(); index++) {
            IngestFile file = files.get(index);
            if (file.outcome() == Outcome.PENDING) {
                files.set(index, file.withCopy(IngestFile.NO_COPY, 0));
                byFolder.computeIfAbsent(RemotePaths.parent(file.name()), folder -> new ArrayList<>())
                        .add(index);
            }
        }
        Map<String, Integer> taken = new HashMap<>();
        for (Map.Entry<String, List<Integer>> folder : byFolder.entrySet()) {
            Map<String, Integer> byTarget = new HashMap<>();
            for (int index : folder.getValue()) {
                byTarget.put(
                        TargetNames.escape(RemotePaths.name(files.get(index).name())), index);
            }
            mirror.list(mirror.target(folder.getKey()), copy -> {
                Integer index = byTarget.get(copy.getPath().getName());
                if (index != null && copy.isDirectory()) {
                    String why = "The output has a folder of this name. Move it away.";
                    files.set(index, files.get(index).failed(Fault.OUTPUT_EXISTS, why));
                } else if (index != null) {
                    files.set(index, files.get(index).withCopy(copy.getLen(), copy.getModificationTime()));
                    taken.put(files.get(index).name(), index);
                }
            });
        }
        return taken;
    }
}
