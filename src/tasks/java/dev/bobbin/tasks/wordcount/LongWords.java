package dev.bobbin.tasks.wordcount;

import static dev.bobbin.tasks.wordcount.WordRecords.REFERENCE_BITS;
import static dev.bobbin.tasks.wordcount.WordRecords.REFERENCE_MASK;
import static dev.bobbin.tasks.wordcount.WordTable.BATCH;
import static dev.bobbin.tasks.wordcount.WordTable.MIX;

import dev.bobbin.tasks.text.read.ByteView;

/**
 * Counts the words of 16 bytes or more, which in logs are mostly times and ids that come only once. The words lie in
 * {@link WordRecords}. A slot holds the upper bits of a word's hash and the reference to its record, or is zero.
 */
final class LongWords {
    /** A slot, and its part of the array that sorts the table. */
    static final int SLOT_BYTES = 14;

    private final long seed;
    private final WordRecords records;
    private final long[] hashes = new long[BATCH];
    private int bits = 10;
    private long[] slots = new long[1 << bits];

    @SuppressWarnings("UnusedVariable") // Written so that the compiler keeps the loads that feed it.
    private long fetched;

    LongWords(long seed, WordRecords records) {
        this.seed = seed;
        this.records = records;
    }

    /** Counts the words of a batch whose numbers are the first {@code size} of {@code chosen}. */
    void addAll(ByteView text, int[] edges, long[] counts, int[] chosen, int size) {
        for (int at = 0; at < size; at++) {
            hashes[at] = hash(text, edges[2 * chosen[at]], edges[2 * chosen[at] + 1]);
        }
        // Java cannot prefetch, but a loop of independent loads lets the processor overlap their cache misses.
        long sum = 0;
        for (int at = 0; at < size; at++) {
            sum += slots[home(hashes[at])];
        }
        fetched = sum;
        for (int at = 0; at < size; at++) {
            int word = chosen[at];
            count(hashes[at], text, edges[2 * word], edges[2 * word + 1] - edges[2 * word], counts[word]);
        }
    }

    /** The number of slots that would have room for another batch. */
    int slotsNeeded() {
        return records.size() + BATCH > slots.length / 4 * 3 ? 2 * slots.length : slots.length;
    }

    void makeRoom() {
        if (slotsNeeded() == slots.length) {
            return;
        }
        long[] old = slots;
        slots = new long[1 << ++bits];
        for (long entry : old) {
            if (entry != 0) {
                int slot = home(entry);
                while (slots[slot] != 0) {
                    slot = (slot + 1) & (slots.length - 1);
                }
                slots[slot] = entry;
            }
        }
    }

    private void count(long hash, ByteView text, int start, int length, long count) {
        for (int slot = home(hash); ; slot = (slot + 1) & (slots.length - 1)) {
            long entry = slots[slot];
            if (entry == 0) {
                slots[slot] = hash | records.add(text.bytes, start, length, count);
                return;
            }
            int reference = (int) entry & REFERENCE_MASK;
            if (entry - reference == hash && matches(reference, text, start, length)) {
                records.addToCount(reference, count);
                return;
            }
        }
    }

    private int home(long hash) {
        return (int) (hash >>> (64 - bits));
    }

    /** Never zero, and with the bits of a reference left free. Up to 32 bytes take no loop, and so no misprediction. */
    private long hash(ByteView text, int start, int end) {
        long hash = mix(mix(seed + (end - start), text.getLong(start)), text.getLong(start + 8));
        for (int at = start + 16; at < end - 16; at += 16) {
            hash = mix(mix(hash, text.getLong(at)), text.getLong(at + 8));
        }
        hash = mix(mix(hash, text.getLong(end - 16)), text.getLong(end - 8)) * MIX;
        return (hash >>> REFERENCE_BITS | 1) << REFERENCE_BITS;
    }

    private static long mix(long hash, long bytes) {
        long mixed = (hash ^ bytes) * MIX;
        return mixed ^ mixed >>> 32;
    }

    private boolean matches(int reference, ByteView text, int start, int length) {
        if (records.length(reference) != length) {
            return false;
        }
        ByteView page = records.page(reference);
        int own = WordRecords.start(reference);
        long difference = differenceOf16(page, own, text, start)
                | differenceOf16(page, own + length - 16, text, start + length - 16);
        for (int at = 16; at < length - 16; at += 16) {
            difference |= differenceOf16(page, own + at, text, start + at);
        }
        return difference == 0;
    }

    private static long differenceOf16(ByteView one, int at, ByteView other, int otherAt) {
        return (one.getLong(at) ^ other.getLong(otherAt)) | (one.getLong(at + 8) ^ other.getLong(otherAt + 8));
    }
}
