package dev.bobbin.jobtype.wordcount.counting;

import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.archive.ArchiveFormat;
import dev.bobbin.tasks.text.compression.Compression;
import dev.bobbin.tasks.text.read.Section;
import dev.bobbin.tasks.text.read.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;

/** The inputs cut into sections, with an estimate of the work in each, measured in bytes of plain text. */
final class Workload {
    private static final long SECTION_BYTES = 32 << 20;
    private static final long OPENING_A_FILE = 128 << 10;
    private static final int USUAL_EXPANSION = 4;
    private static final int DICTIONARY_SLOWDOWN = 4;
    /** Each section of a zip reads its whole directory. */
    private static final int MOST_ZIP_SECTIONS = 64;

    record Piece(Section section, List<String> hosts, long work) {}

    private final List<Piece> pieces = new ArrayList<>();
    private long text;

    Workload(List<CountingInput> inputs, Tokenizer tokenizer) throws IOException {
        for (int index = 0; index < inputs.size(); index++) {
            FileStatus status = inputs.get(index).file();
            TextFile file = new TextFile(
                    index,
                    inputs.get(index).name(),
                    inputs.get(index).globbedPath(),
                    status.getPath(),
                    inputs.get(index).offset(),
                    status.getLen());
            Compression compression = Compression.suggestedBy(file.name());
            ArchiveFormat archive = ArchiveFormat.suggestedBy(file.name());
            int expansion = compression == Compression.NONE && archive != ArchiveFormat.ZIP ? 1 : USUAL_EXPANSION;
            int slowdown = expansion * (slowdown(compression) + (hasDictionary(tokenizer) ? DICTIONARY_SLOWDOWN : 0));
            text += file.size() * expansion;
            for (Section section : Section.cut(file, sectionBytes(file, compression, archive, tokenizer))) {
                pieces.add(new Piece(
                        section, hosts(status, section.start()), section.length() * slowdown + OPENING_A_FILE));
            }
        }
    }

    List<Piece> pieces() {
        return pieces;
    }

    long work() {
        return pieces.stream().mapToLong(Piece::work).sum();
    }

    /** The work apart from opening files. */
    long counting() {
        return work() - pieces.size() * OPENING_A_FILE;
    }

    /** The size of the text once it is decompressed, roughly. */
    long text() {
        return text;
    }

    private static boolean hasDictionary(Tokenizer tokenizer) {
        return tokenizer == Tokenizer.CHINESE || tokenizer == Tokenizer.UNICODE;
    }

    private static int slowdown(Compression compression) {
        return switch (compression) {
            case NONE, SNAPPY, SNAPPY_FRAMED, LZ4, LZ4_FRAMED, ZSTD, GZIP, DEFLATE -> 1;
            case XZ -> 3;
            case BZIP2 -> 8;
        };
    }

    /** Slower work gets smaller sections, so that a file of modest size still occupies every thread. */
    private static long sectionBytes(
            TextFile file, Compression compression, ArchiveFormat archive, Tokenizer tokenizer) {
        if (archive == ArchiveFormat.ZIP && compression == Compression.NONE) {
            return Math.max(SECTION_BYTES / 8, (file.size() / MOST_ZIP_SECTIONS) & ~3L);
        }
        if (!compression.isSplittable() || archive != ArchiveFormat.NONE) {
            return Long.MAX_VALUE;
        }
        return compression == Compression.NONE && !hasDictionary(tokenizer) ? SECTION_BYTES : SECTION_BYTES / 8;
    }

    private static List<String> hosts(FileStatus status, long offset) throws IOException {
        if (!(status instanceof LocatedFileStatus located) || located.getBlockLocations() == null) {
            return List.of();
        }
        BlockLocation[] blocks = located.getBlockLocations();
        int found = Arrays.binarySearch(
                blocks, new BlockLocation(null, null, offset, 0), Comparator.comparingLong(BlockLocation::getOffset));
        int block = found >= 0 ? found : -found - 2;
        // Object stores and local disks answer "localhost" for everything.
        return block < 0
                ? List.of()
                : Stream.of(blocks[block].getHosts())
                        .filter(host -> !host.equals("localhost"))
                        .toList();
    }
}
