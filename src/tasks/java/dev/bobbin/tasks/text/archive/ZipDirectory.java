package dev.bobbin.tasks.text.archive;

import dev.bobbin.tasks.text.read.StoredFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.ZipException;

/**
 * Steps through the directory at a zip file's end. The libraries load all of it, at several hundred bytes for each
 * member, in every thread that reads a part of the file.
 */
final class ZipDirectory {
    static final int ENTRY = 0x02014B50;
    static final int ENTRY_BYTES = 46;
    static final int END = 0x06054B50;

    private static final int END_BYTES = 22;
    private static final int LONGEST_COMMENT = 0xFFFF;
    private static final int LOCATOR_64 = 0x07064B50;
    private static final int LOCATOR_BYTES = 20;
    private static final int END_64_BYTES = 56;
    private static final int SIZES_64 = 0x0001;
    private static final int UNICODE_NAME = 0x7075;
    private static final long IN_64_BITS = 0xFFFFFFFFL;
    private static final int READ_AHEAD = 512 * 1024;

    // The current entry.
    byte[] name = new byte[0];
    int flags;
    int method;
    long checksum;
    long storedSize;
    long size;
    long offset;
    boolean isLink;

    private final StoredFile stored;
    private final long start;
    private final long end;
    private final long entries;
    private long entriesRead;
    private long bytesClaimed;
    private long position;
    private byte[] ahead = new byte[0];
    private long aheadStart;

    ZipDirectory(StoredFile stored) throws IOException {
        this.stored = stored;
        long last = findEnd();
        ByteBuffer record = bytes(last, END_BYTES);
        ByteBuffer locator = bytes(Math.max(0, last - LOCATOR_BYTES), LOCATOR_BYTES);
        boolean wide = locator.getInt(0) == LOCATOR_64;
        if (wide ? locator.getInt(16) > 1 : record.getShort(4) != 0) {
            throw new ZipException("it is one part of a split archive, and the parts must be joined first");
        }
        end = wide ? locator.getLong(8) : last;
        record = wide ? bytes(end, END_64_BYTES) : record;
        entries = wide ? record.getLong(32) : record.getChar(10);
        start = wide ? record.getLong(48) : unsigned(record, 16);
        position = start;
        if (start + (wide ? record.getLong(40) : unsigned(record, 12)) != end) {
            throw new ZipException("its directory is not where it should be");
        }
    }

    static boolean isLink(ByteBuffer entry) {
        return (entry.getChar(40) & 0xF000) == 0xA000;
    }

    boolean isFirst() {
        return entriesRead == 1;
    }

    boolean next() throws IOException {
        if (position >= end) {
            // Some archivers let a count of 16 bits run over.
            if ((char) entriesRead != (char) entries) {
                throw damaged();
            }
            return false;
        }
        ByteBuffer entry = bytes(position, ENTRY_BYTES);
        if (entry.getInt(0) != ENTRY) {
            throw damaged();
        }
        flags = entry.getChar(8);
        method = entry.getChar(10);
        checksum = unsigned(entry, 16);
        storedSize = unsigned(entry, 20);
        size = unsigned(entry, 24);
        isLink = isLink(entry);
        offset = unsigned(entry, 42);
        name = slice(position + ENTRY_BYTES, entry.getChar(28));
        readExtraFields(slice(position + ENTRY_BYTES + name.length, entry.getChar(30)));
        position += ENTRY_BYTES + entry.getChar(28) + entry.getChar(30) + entry.getChar(32);
        entriesRead++;
        // Members that overlap could expand a small file without limit.
        bytesClaimed += storedSize;
        if (offset < 0 || offset >= start || storedSize < 0 || storedSize > start || bytesClaimed > start) {
            throw damaged();
        }
        return true;
    }

    private void readExtraFields(byte[] fields) {
        ByteBuffer extra = ByteBuffer.wrap(fields).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0; at + 4 <= extra.limit(); at += 4 + extra.getChar(at + 2)) {
            int length = Math.min(extra.getChar(at + 2), extra.limit() - at - 4);
            ByteBuffer field = ByteBuffer.wrap(fields, at + 4, length).order(ByteOrder.LITTLE_ENDIAN);
            if (extra.getChar(at) == SIZES_64) {
                size = size == IN_64_BITS ? field.getLong() : size;
                storedSize = storedSize == IN_64_BITS ? field.getLong() : storedSize;
                offset = offset == IN_64_BITS ? field.getLong() : offset;
            } else if (extra.getChar(at) == UNICODE_NAME && length > 5) {
                name = Arrays.copyOfRange(fields, at + 9, at + 4 + length);
            }
        }
    }

    private long findEnd() throws IOException {
        long from = Math.max(0, stored.file().size() - END_BYTES - LONGEST_COMMENT);
        ByteBuffer tail = bytes(from, (int) (stored.file().size() - from));
        for (int at = tail.limit() - END_BYTES; at >= 0; at--) {
            if (tail.getInt(at) == END && at + END_BYTES + tail.getChar(at + 20) <= tail.limit()) {
                return from + at;
            }
        }
        throw new ZipException("the directory at its end is missing");
    }

    private ByteBuffer bytes(long from, int length) throws IOException {
        return ByteBuffer.wrap(slice(from, length)).order(ByteOrder.LITTLE_ENDIAN);
    }

    private byte[] slice(long from, int length) throws IOException {
        if (from < 0 || from > stored.file().size() - length) {
            throw damaged();
        }
        if (from < aheadStart || from + length > aheadStart + ahead.length) {
            ahead = stored.peek(from, READ_AHEAD);
            aheadStart = from;
        }
        int at = (int) (from - aheadStart);
        return Arrays.copyOfRange(ahead, at, at + length);
    }

    private static long unsigned(ByteBuffer bytes, int at) {
        return Integer.toUnsignedLong(bytes.getInt(at));
    }

    private static ZipException damaged() {
        return new ZipException("its directory is damaged");
    }
}
