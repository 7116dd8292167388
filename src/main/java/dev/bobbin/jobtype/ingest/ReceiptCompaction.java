package dev.bobbin.jobtype.ingest;

import dev.bobbin.jobtype.ingest.Runs.Standing;
import dev.bobbin.tasks.ingest.mirror.CopyIds;
import dev.bobbin.tasks.ingest.mirror.Deeds;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Receipt;
import dev.bobbin.tasks.ingest.mirror.Receipts;
import dev.bobbin.tasks.ingest.mirror.RemovalNote;
import dev.bobbin.tasks.ingest.mirror.SetAside;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.protocol.Removal;
import java.io.IOException;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.Path;

/** Merges an output's many small files of receipts, and of deeds, into one each, and drops what is about gone copies. */
final class ReceiptCompaction {
    static final int MAX_FILES = 64;

    private final CopyIds present;
    private final long now;
    private final BitSet kept = new BitSet();
    private final int[] removals;
    private final LongStream.Builder absentButKept = LongStream.builder();

    private ReceiptCompaction(CopyIds present, Instant now) {
        this.present = present;
        this.now = now.toEpochMilli();
        this.removals = new int[present.size()];
    }

    static void runIfDue(Mirror mirror, Runs runs, Path scratch, Instant now) throws IOException {
        Receipts receipts = new Receipts(mirror);
        if (receipts.files().size() <= MAX_FILES) {
            return;
        }
        // Deeds first: every copy that these name has its receipt, and is in its place, by now.
        Deeds deeds = new Deeds(mirror);
        Set<Path> finalDeeds = new HashSet<>();
        CopyIds owned = deeds.read(deed -> deed.sealed
                && Set.of(Standing.SUCCEEDED, Standing.UNKNOWN).contains(runs.standing(deed.run))
                && finalDeeds.add(deed.path));
        ReceiptCompaction compaction = new ReceiptCompaction(presentCopies(mirror, receipts), now);
        Set<Path> merged = new HashSet<>();
        receipts.add(scratch, writer -> merged.addAll(compaction.rewrite(receipts, writer)));
        deleteAll(mirror, merged);
        // An id outlives its receipt, or the copy would pass to a second job.
        CopyIds absent = new CopyIds(compaction.absentButKept.build());
        deeds.addMerged(
                scratch,
                new CopyIds(owned.stream().filter(id -> compaction.present.contains(id) || absent.contains(id))));
        deleteAll(mirror, finalDeeds);
    }

    private Set<Path> rewrite(Receipts receipts, Receipts.Visitor writer) throws IOException {
        Set<Path> read = receipts.scan(new Receipts.Visitor() {
            @Override
            public void visit(Receipt receipt) throws IOException {
                int at = present.indexOf(receipt.copy.id());
                if (at < 0 && (!receipt.exact || isRecent(receipt.issued))) {
                    absentButKept.add(receipt.copy.id());
                    writer.visit(receipt);
                } else if (at >= 0 && !kept.get(at)) {
                    kept.set(at, receipt.exact);
                    writer.visit(receipt);
                }
            }

            @Override
            public void note(RemovalNote note) throws IOException {
                int at = present.indexOf(note.copyId);
                if (at >= 0) {
                    removals[at] = Math.max(removals[at], note.removal);
                } else if (isRecent(note.issued)) {
                    writer.note(note);
                }
            }
        });
        for (int at = 0; at < removals.length; at++) {
            if (removals[at] != Removal.NEVER) {
                writer.note(new RemovalNote(present.get(at), removals[at], now));
            }
        }
        return read;
    }

    /** A running job's file may be about to appear. */
    private boolean isRecent(long issued) {
        return issued + Receipt.GRACE_MILLIS > now;
    }

    private static CopyIds presentCopies(Mirror mirror, Receipts receipts) throws IOException {
        Set<String> folders = new HashSet<>();
        receipts.scan(receipt -> folders.add(RemotePaths.parent(receipt.copy.target)));
        LongStream.Builder ids = LongStream.builder();
        for (String folder : folders) {
            mirror.list(
                    mirror.resolve(folder),
                    stored -> ids.add(mirror.asCopy(
                                    RemotePaths.join(folder, stored.getPath().getName()), stored)
                            .id()));
        }
        new SetAside(mirror).all().keySet().forEach(copy -> ids.add(copy.id()));
        return new CopyIds(ids.build());
    }

    private static void deleteAll(Mirror mirror, Set<Path> files) throws IOException {
        for (Path file : files) {
            mirror.fileSystem().delete(file, false);
        }
    }
}
