package dev.bobbin.tasks.wordcount;

/**
 * Counts the most frequent short words in front of a table. The table's hot slots are scattered over more pages of
 * memory than a processor can keep track of; these lie together.
 */
final class HotWords {
    private static final int BITS = 13;
    private static final int HEAD = 0;
    private static final int TAIL = 1;
    private static final int COUNT = 2;
    private static final int SLOT = 3;

    private final long[] entries = new long[4 << BITS];

    /** Counts the word if it is here. Returns 1 if it is not, without a branch, which would often be mispredicted. */
    int miss(long hash, long head, long tail, long count) {
        int at = place(hash);
        long difference = (entries[at + HEAD] ^ head) | (entries[at + TAIL] ^ tail);
        int miss = (int) ((difference | -difference) >>> 63);
        entries[at + COUNT] += count & (miss - 1L);
        return miss;
    }

    void admit(long hash, long head, long tail, int slot, Slots slots) {
        int at = place(hash);
        evict(at, slots);
        entries[at + HEAD] = head;
        entries[at + TAIL] = tail;
        entries[at + SLOT] = slot;
    }

    /** Hands every count back. Call it before the slots are read or moved. */
    void flush(Slots slots) {
        for (int at = 0; at < entries.length; at += 4) {
            evict(at, slots);
        }
    }

    private void evict(int at, Slots slots) {
        if (entries[at + COUNT] != 0) {
            int slot = (int) entries[at + SLOT];
            slots.page(slot)[Slots.offset(slot) + Slots.COUNT] += entries[at + COUNT];
            entries[at + COUNT] = 0;
        }
        entries[at + TAIL] = 0;
    }

    private static int place(long hash) {
        return (int) (hash >>> (64 - BITS)) << 2;
    }
}
