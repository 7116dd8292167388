package dev.bobbin.jobtype.ingest;

import com.google.common.hash.Hashing;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Receipt;
import dev.bobbin.tasks.ingest.mirror.Receipts;
import dev.bobbin.tasks.ingest.mirror.Records;
import dev.bobbin.tasks.ingest.mirror.TargetNames;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.protocol.IngestFile;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.Path;

/** Merges an output's many small files of receipts into one, and drops the receipts of files that are gone. */
final class ReceiptCompaction {
    static final int MAX_FILES = 64;

    private ReceiptCompaction() {}

    static void runIfDue(Mirror mirror, Path scratch, Instant now) throws IOException {
        Receipts receipts = new Receipts(mirror);
        if (receipts.files().size() <= MAX_FILES) {
            return;
        }
        long[] present = presentFiles(mirror, receipts);
        BitSet kept = new BitSet();
        Set<Path> merged = new HashSet<>();
        receipts.add(
                scratch,
                out -> merged.addAll(receipts.scan(receipt -> {
                    IngestFile file = receipt.file;
                    int at = Arrays.binarySearch(
                            present, hash(TargetNames.escape(file.name()), file.size(), file.copyTime()));
                    // A running job's file may be about to appear.
                    boolean mayCount = !receipt.exact || receipt.issued + Receipt.GRACE_MILLIS > now.toEpochMilli();
                    if (at >= 0 ? !kept.get(at) : mayCount) {
                        receipt.write(Records.next(out));
                    }
                    if (at >= 0) {
                        kept.set(at);
                    }
                })));
        for (Path file : merged) {
            mirror.fileSystem().delete(file, false);
        }
    }

    /** Sorted hashes, at eight bytes a file: an output may have gathered millions. */
    private static long[] presentFiles(Mirror mirror, Receipts receipts) throws IOException {
        Set<String> folders = new HashSet<>();
        receipts.scan(receipt -> folders.add(RemotePaths.parent(receipt.file.name())));
        LongStream.Builder hashes = LongStream.builder();
        for (String folder : folders) {
            mirror.list(mirror.target(folder), copy -> {
                String name = RemotePaths.join(
                        TargetNames.escape(folder), copy.getPath().getName());
                hashes.add(hash(name, copy.getLen(), copy.getModificationTime()));
            });
        }
        return hashes.build().sorted().toArray();
    }

    private static long hash(String target, long size, long time) {
        return Hashing.murmur3_128()
                .newHasher()
                .putLong(size)
                .putLong(time)
                .putUnencodedChars(target)
                .hash()
                .asLong();
    }
}
