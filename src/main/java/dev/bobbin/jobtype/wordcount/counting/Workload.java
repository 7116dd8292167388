package dev.bobbin.jobtype.wordcount.counting;

import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.Section;
import dev.bobbin.tasks.text.TextFile;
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
    private static final int CHINESE_SLOWDOWN = 32;

    /** The sections that start in one block. */
    record Piece(List<Section> sections, List<String> hosts, long work) {}

    private final List<Piece> pieces = new ArrayList<>();
    private long text;

    Workload(List<CountingInput> inputs, Tokenizer tokenizer) throws IOException {
        for (int index = 0; index < inputs.size(); index++) {
            FileStatus status = inputs.get(index).file();
            TextFile file = new TextFile(index, inputs.get(index).name(), status.getPath(), status.getLen());
            int slowdown = tokenizer == Tokenizer.CHINESE ? CHINESE_SLOWDOWN : 1;
            text += file.size();
            for (Section section : Section.cut(file, SECTION_BYTES / slowdown)) {
                pieces.add(new Piece(
                        List.of(section),
                        hosts(status, section.start()),
                        section.length() * slowdown + OPENING_A_FILE));
            }
        }
    }

    List<Piece> pieces() {
        return pieces;
    }

    long work() {
        return pieces.stream().mapToLong(Piece::work).sum();
    }

    /** The size of the text once it is decompressed, roughly. */
    long text() {
        return text;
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
