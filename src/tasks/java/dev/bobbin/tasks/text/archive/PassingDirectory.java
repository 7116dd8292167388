package dev.bobbin.tasks.text.archive;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * Watches a zip's bytes go by for its directory, which alone says how many members there are and which are symbolic
 * links. Members' data can look like a part of it, but the directory comes last.
 */
final class PassingDirectory {
    private static final int COUNT_AT = 10;
    private static final char COUNT_IN_64_BITS = 0xFFFF;
    private static final int MOST_LINKS = 100_000;

    private final ByteBuffer record =
            ByteBuffer.allocate(ZipDirectory.ENTRY_BYTES + 0xFFFF).order(ByteOrder.LITTLE_ENDIAN);
    private final Set<Long> links = new HashSet<>();
    private int lastFour;
    private int signature;
    private int filled;
    private int members = -1;

    /** Tells a member from all others. */
    static long keyOf(byte[] name, long checksum) {
        return (long) Arrays.hashCode(name) << 32 | (checksum & 0xFFFFFFFFL);
    }

    void watch(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            lastFour = lastFour >>> 8 | bytes[at] << 24;
            if (lastFour == ZipDirectory.ENTRY || lastFour == ZipDirectory.END) {
                signature = lastFour;
                filled = 4;
            } else if (filled > 0) {
                record.put(filled++, bytes[at]);
                filled = takeIfWhole() ? 0 : filled;
            }
        }
    }

    boolean isLink(long key) {
        return links.contains(key);
    }

    boolean lists(long entries) {
        return members == (char) entries || members == COUNT_IN_64_BITS;
    }

    private boolean takeIfWhole() {
        if (signature == ZipDirectory.END) {
            members = filled == COUNT_AT + 2 ? record.getChar(COUNT_AT) : members;
            return filled == COUNT_AT + 2;
        }
        if (filled < ZipDirectory.ENTRY_BYTES || filled < ZipDirectory.ENTRY_BYTES + record.getChar(28)) {
            return false;
        }
        if (ZipDirectory.isLink(record) && links.size() < MOST_LINKS) {
            links.add(keyOf(Arrays.copyOfRange(record.array(), ZipDirectory.ENTRY_BYTES, filled), record.getInt(16)));
        }
        return true;
    }
}
