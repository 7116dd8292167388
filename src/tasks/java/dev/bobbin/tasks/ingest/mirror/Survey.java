package dev.bobbin.tasks.ingest.mirror;

import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.ingest.mirror.Occupants.Occupant;
import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Fault;
import dev.bobbin.tasks.protocol.IngestFile.Outcome;
import dev.bobbin.tasks.protocol.IngestOrder;
import dev.bobbin.tasks.protocol.Removal;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares files with the output, to find which are there already and where the others go. It changes nothing. A file
 * must be read after its survey, never before: what is there after its source was removed is taken for a new upload.
 */
public final class Survey {
    private static final Comparator<Occupant> AGE = Comparator.<Occupant>comparingLong(occupant -> occupant.copy.time)
            .thenComparingLong(occupant -> requireNonNull(occupant.receipt).issued);

    private final Mirror mirror;
    private final IngestOrder order;
    private final ToIntFunction<String> removalByRun;
    private @Nullable CopyIds owned;

    public Survey(Mirror mirror, IngestOrder order) {
        this(mirror, order, run -> Removal.NEVER);
    }

    /** The function says of a run what receipts of version 1 do not. */
    public Survey(Mirror mirror, IngestOrder order, ToIntFunction<String> removalByRun) {
        this.mirror = mirror;
        this.order = order;
        this.removalByRun = removalByRun;
    }

    /** Updates the pending files in place. */
    public void judge(List<IngestFile> files) throws IOException {
        Occupants occupants = Occupants.of(
                mirror,
                files.stream()
                        .filter(file -> file.outcome() == Outcome.PENDING)
                        .map(file -> TargetNames.escape(file.name()))
                        .collect(Collectors.toList()));
        Map<String, Occupant> latestByName = new HashMap<>();
        for (Occupant occupant : occupants.all()) {
            Receipt receipt = occupant.receipt;
            if (receipt != null && receipt.origin.equals(order.origin())) {
                latestByName.merge(receipt.file.name(), occupant, BinaryOperator.maxBy(AGE));
                if (receipt.fromVersionOne) {
                    occupant.removal = Math.max(occupant.removal, removalByRun.applyAsInt(receipt.run));
                }
            }
        }
        for (int index = 0; index < files.size(); index++) {
            IngestFile file = files.get(index);
            if (file.outcome() == Outcome.PENDING) {
                files.set(index, judge(file, latestByName.get(file.name()), occupants));
            }
        }
    }

    private IngestFile judge(IngestFile file, @Nullable Occupant latest, Occupants occupants) throws IOException {
        if (latest == null || !mayBeItsCopy(latest, file)) {
            return place(file.withCopy(null, Removal.NEVER), occupants);
        }
        IngestFile alike = file.withCopy(latest.copy, latest.removal);
        // A size and a time are evidence enough to leave a source alone, but not to remove it.
        boolean mustCompare = order.removes(file)
                || Removal.mayHaveHappened(latest.removal)
                || file.time() == RemoteEntry.UNKNOWN_TIME;
        return mustCompare && latest.removal != Removal.DONE
                ? place(alike, occupants)
                : alike.as(Outcome.SKIPPED)
                        .withChecksum(requireNonNull(latest.receipt).file.checksum());
    }

    private boolean mayBeItsCopy(Occupant latest, IngestFile file) {
        Receipt receipt = requireNonNull(latest.receipt);
        // A task that runs again still goes by the listing from before it removed the source.
        boolean isSinceListing = receipt.run.equals(order.run) && receipt.issued > order.listedAt;
        return receipt.file.size() == file.size()
                && receipt.file.time() == file.time()
                && (latest.removal != Removal.DONE || isSinceListing);
    }

    private IngestFile place(IngestFile file, Occupants occupants) throws IOException {
        String target = TargetNames.escape(file.name());
        Occupant occupant = occupants.at(target);
        if (occupant == null) {
            return file.goingTo(target, null, false);
        }
        if (occupant.isFolder) {
            return file.failed(Fault.OUTPUT_EXISTS, "The output has a folder of this name. Move it away.");
        }
        Receipt receipt = occupant.receipt;
        if (order.overwrite) {
            return file.goingTo(target, occupant.copy, receipt != null && awaitsAnOwner(occupant));
        }
        if (receipt == null || !receipt.origin.equals(order.origin())) {
            String whose =
                    receipt == null ? "that Bobbin did not write, or that has changed since" : "from " + receipt.origin;
            return file.failed(
                    Fault.OUTPUT_EXISTS,
                    "The output has a file of this name " + whose + ". Move it away, or set overwrite to replace it.");
        }
        // The place goes by the output's records, so that two jobs that copy one version at once both choose it.
        boolean mayBeTheOnlyCopy = occupant.removal != Removal.NEVER || (receipt.fromVersionOne && order.removes(file));
        if (mayBeTheOnlyCopy || !receipt.file.name().equals(file.name())) {
            return file.goingTo(freeTimedName(target, file, occupants), null, false);
        }
        return file.goingTo(target, occupant.copy, order.removes(file) || awaitsAnOwner(occupant));
    }

    private String freeTimedName(String target, IngestFile file, Occupants occupants) {
        boolean usable = file.time() >= 0 && file.time() < TargetNames.YEAR_10000;
        for (int number = 1; ; number++) {
            String timed = TargetNames.withTime(target, usable ? file.time() : order.listedAt, number);
            if (occupants.at(timed) == null) {
                return timed;
            }
        }
    }

    /** That is also so for a copy of version 1, whose source may have been removed without a record. */
    private boolean awaitsAnOwner(Occupant occupant) throws IOException {
        if (owned == null) {
            owned = new Deeds(mirror).read(deed -> deed.sealed);
        }
        return !owned.contains(occupant.copy.id()) || requireNonNull(occupant.receipt).fromVersionOne;
    }
}
