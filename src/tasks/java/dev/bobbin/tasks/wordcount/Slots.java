package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.text.read.ByteView;

/**
 * A word table's storage: three longs for each word. The head is its first eight bytes. The tail is either the next
 * seven and the length or, when negative, 32 bits of hash and a reference to {@link LongWords}; zero marks a free slot.
 * The third is the count. Small pages spare the garbage collector from finding room for one huge array.
 */
final class Slots {
    static final int HEAD = 0;
    static final int TAIL = 1;
    static final int COUNT = 2;
    static final int LONGEST_INLINE = 15;
    static final long REFERENCE = Integer.MAX_VALUE;
    static final int PAGE_BITS = 12;

    final long[][] pages;
    final LongWords longWords;
    final int bits;

    Slots(int bits, LongWords longWords) {
        this.bits = bits;
        this.longWords = longWords;
        this.pages = new long[1 << (bits - PAGE_BITS)][3 << PAGE_BITS];
    }

    static int offset(int slot) {
        return (slot & ((1 << PAGE_BITS) - 1)) * 3;
    }

    long[] page(int slot) {
        return pages[slot >>> PAGE_BITS];
    }

    int home(long hash) {
        return (int) (hash >>> (64 - bits));
    }

    int capacity() {
        return 1 << bits;
    }

    boolean isUsed(int slot) {
        return page(slot)[offset(slot) + TAIL] != 0;
    }

    /** Points the cursor at a slot's word; one that is stored inline is first copied to {@code scratch}. */
    void load(int slot, WordCursor cursor, ByteView scratch) {
        long[] page = page(slot);
        int at = offset(slot);
        long tail = page[at + TAIL];
        cursor.count = page[at + COUNT];
        if (tail < 0) {
            int reference = (int) (tail & REFERENCE);
            cursor.bytes = longWords.page(reference).bytes;
            cursor.start = longWords.start(reference);
            cursor.length = longWords.length(reference);
        } else {
            scratch.putLong(0, page[at + HEAD]);
            scratch.putLong(8, tail);
            cursor.bytes = scratch.bytes;
            cursor.start = 0;
            cursor.length = (int) (tail >>> 56);
        }
    }

    /** Four bytes of a word from a multiple of four, then three bits for how many exist: these sort as words do. */
    long digit(int slot, int depth) {
        long[] page = page(slot);
        int at = offset(slot);
        long tail = page[at + TAIL];
        int four;
        int left;
        if (tail >= 0) {
            four = (int) ((depth < 8 ? page[at + HEAD] : tail) >>> (8 * (depth & 4)));
            left = (int) (tail >>> 56) - depth;
        } else if (depth < 8) {
            four = (int) (page[at + HEAD] >>> (8 * depth));
            left = 4;
        } else {
            int reference = (int) (tail & REFERENCE);
            four = longWords.page(reference).getInt(longWords.start(reference) + depth);
            left = longWords.length(reference) - depth;
        }
        int present = Math.min(left, 4);
        return Integer.toUnsignedLong(Integer.reverseBytes((int) (four & ((1L << (8 * present)) - 1)))) << 3 | present;
    }
}
