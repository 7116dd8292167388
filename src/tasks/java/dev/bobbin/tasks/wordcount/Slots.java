package dev.bobbin.tasks.wordcount;

/**
 * The storage of {@link ShortWords}: three longs for each word. The head is its first eight bytes. The tail is the next
 * seven and the length, or zero in a free slot. The third is the count. Small pages spare the garbage collector from
 * finding room for one huge array.
 */
final class Slots {
    static final int HEAD = 0;
    static final int TAIL = 1;
    static final int COUNT = 2;
    static final int PAGE_BITS = 12;

    final long[][] pages;
    final int bits;

    Slots(int bits) {
        this.bits = bits;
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

    int after(int slot) {
        return (slot + 1) & (capacity() - 1);
    }

    boolean isUsed(int slot) {
        return page(slot)[offset(slot) + TAIL] != 0;
    }
}
