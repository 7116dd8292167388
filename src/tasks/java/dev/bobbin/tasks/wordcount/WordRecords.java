package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.text.read.ByteView;
import java.util.Arrays;

/**
 * Words with their counts, one after another in the order of their arrival. A record is a count, a length and the
 * word's bytes. A reference to one holds the number of its page and its offset there.
 */
final class WordRecords {
    static final int REFERENCE_BITS = 29;
    static final int REFERENCE_MASK = (1 << REFERENCE_BITS) - 1;

    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;
    /** Records start at multiples of four, so this many bits reach all of a page. */
    private static final int OFFSET_BITS = 18;

    private static final int TOUCHED_BYTES = 40;
    private static final int FIRST_PAGE_BYTES = 32 * 1024;
    /** With its padding and header, this just fills a region of a small G1 heap, where it is never copied. */
    private static final int PAGE_BYTES = (4 << OFFSET_BITS) - 64;

    private ByteView[] pages = new ByteView[8];
    private int[] ends = new int[8];
    private int pageCount;
    private int room;
    private int size;
    private long allocated;

    int add(byte[] text, int start, int length, long count) {
        int needed = recordBytes(length);
        if (needed > room) {
            addPage(needed);
        }
        int last = pageCount - 1;
        ByteView page = pages[last];
        int at = ends[last];
        page.putLong(at, count);
        page.putInt(at + Long.BYTES, length);
        System.arraycopy(text, start, page.bytes, at + HEADER_BYTES, length);
        ends[last] = at + needed;
        room -= needed;
        size++;
        return last << OFFSET_BITS | at >>> 2;
    }

    /** The reference that follows this one. The first record's is zero. */
    int after(int reference) {
        int page = reference >>> OFFSET_BITS;
        int next = offset(reference) + recordBytes(length(reference));
        return next == ends[page] ? (page + 1) << OFFSET_BITS : page << OFFSET_BITS | next >>> 2;
    }

    ByteView page(int reference) {
        return pages[reference >>> OFFSET_BITS];
    }

    /** Where the word starts in its page. */
    static int start(int reference) {
        return offset(reference) + HEADER_BYTES;
    }

    int length(int reference) {
        return page(reference).getInt(offset(reference) + Long.BYTES);
    }

    void addToCount(int reference, long count) {
        ByteView page = page(reference);
        page.putLong(offset(reference), page.getLong(offset(reference)) + count);
    }

    void load(int reference, WordCursor cursor) {
        cursor.bytes = page(reference).bytes;
        cursor.start = start(reference);
        cursor.length = length(reference);
        cursor.count = page(reference).getLong(offset(reference));
    }

    /** Reads a record's first byte and one further on, which brings most words into the cache. */
    int touch(int reference) {
        byte[] page = page(reference).bytes;
        return page[offset(reference)] + page[Math.min(start(reference) + TOUCHED_BYTES, page.length - 1)];
    }

    int size() {
        return size;
    }

    long allocatedBytes() {
        return allocated;
    }

    /** A word that is longer than a page gets one of its own. */
    private void addPage(int needed) {
        if (pageCount == pages.length) {
            pages = Arrays.copyOf(pages, 2 * pageCount);
            ends = Arrays.copyOf(ends, 2 * pageCount);
        }
        room = (int) Math.max(needed, Math.min(PAGE_BYTES, Math.max(FIRST_PAGE_BYTES, allocated)));
        pages[pageCount++] = new ByteView(new byte[room + WordTable.PADDING]);
        allocated += room;
    }

    private static int offset(int reference) {
        return (reference & ((1 << OFFSET_BITS) - 1)) << 2;
    }

    private static int recordBytes(int length) {
        return (HEADER_BYTES + length + 3) & ~3;
    }
}
