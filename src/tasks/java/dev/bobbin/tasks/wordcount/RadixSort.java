package dev.bobbin.tasks.wordcount;

import static dev.bobbin.tasks.wordcount.WordRecords.REFERENCE_BITS;
import static dev.bobbin.tasks.wordcount.WordRecords.REFERENCE_MASK;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Sorts words by their first four bytes, then each group that shares those by the next four, and so on. An entry holds
 * the four bytes, three bits for how many of them the word has, and the word's reference. Entries that tie stay in the
 * order of their references, so each group reads its records from front to back, which memory does fastest.
 */
final class RadixSort {
    /** Below this, counting into 256 buckets costs more than comparing. */
    private static final int SMALLEST_COUNTED = 96;

    private final WordRecords records;
    private final long[] entries;
    private final long[] spare;
    private final int[] buckets = new int[256];
    private final Deque<int[]> groups = new ArrayDeque<>();

    private RadixSort(WordRecords records) {
        this.records = records;
        this.entries = new long[records.size()];
        this.spare = new long[records.size()];
    }

    static int[] referencesOf(WordRecords records) {
        long[] entries = new RadixSort(records).sortAll();
        int[] references = new int[entries.length];
        Arrays.setAll(references, at -> (int) entries[at] & REFERENCE_MASK);
        return references;
    }

    private long[] sortAll() {
        for (int at = 0, reference = 0; at < entries.length; at++, reference = records.after(reference)) {
            entries[at] = entry(reference, 0);
        }
        sort(0, entries.length, 0);
        while (!groups.isEmpty()) {
            int[] group = groups.pop();
            readBytes(group[0], group[1], group[2]);
            sort(group[0], group[1], group[2]);
        }
        return entries;
    }

    private void readBytes(int from, int to, int depth) {
        for (int at = from; at < to; at++) {
            entries[at] = entry((int) entries[at] & REFERENCE_MASK, depth);
        }
    }

    /** The top bit is flipped, so that entries compare as signed numbers. */
    private long entry(int reference, int depth) {
        long present = Math.min(records.length(reference) - depth, 4);
        int four = records.page(reference).getInt(WordRecords.start(reference) + depth);
        long digits = Integer.reverseBytes((int) (four & ((1L << (8 * present)) - 1)));
        return (digits << 32 | present << REFERENCE_BITS | reference) ^ Long.MIN_VALUE;
    }

    private void sort(int from, int to, int depth) {
        if (to - from < SMALLEST_COUNTED) {
            Arrays.sort(entries, from, to);
        } else {
            sortByCounting(from, to);
        }
        for (int first = from, at = from + 1; at <= to; at++) {
            if (at == to || (entries[at] ^ entries[first]) >>> REFERENCE_BITS != 0) {
                if (at - first > 1) {
                    groups.push(new int[] {first, at, depth + 4});
                }
                first = at;
            }
        }
    }

    /** One stable pass for each byte in which the entries differ, the least significant first. */
    private void sortByCounting(int from, int to) {
        long differing = 0;
        boolean ascending = true;
        for (int at = from + 1; at < to; at++) {
            differing |= entries[at] ^ entries[at - 1];
            ascending &= entries[at] > entries[at - 1];
        }
        if (ascending) {
            return;
        }
        long[] source = entries;
        for (int shift = 24; shift < 64; shift += 8) {
            int mask = shift == 24 ? 0xE0 : 0xFF;
            if ((differing >>> shift & mask) != 0) {
                long[] target = source == entries ? spare : entries;
                distribute(source, target, from, to, shift, mask);
                source = target;
            }
        }
        if (source == spare) {
            System.arraycopy(spare, from, entries, from, to - from);
        }
    }

    private void distribute(long[] source, long[] target, int from, int to, int shift, int mask) {
        Arrays.fill(buckets, 0);
        for (int at = from; at < to; at++) {
            buckets[bucketOf(source[at], shift, mask)]++;
        }
        for (int bucket = 0, next = from; bucket < buckets.length; bucket++) {
            int size = buckets[bucket];
            buckets[bucket] = next;
            next += size;
        }
        for (int at = from; at < to; at++) {
            target[buckets[bucketOf(source[at], shift, mask)]++] = source[at];
        }
    }

    private static int bucketOf(long entry, int shift, int mask) {
        return (int) ((entry ^ Long.MIN_VALUE) >>> shift) & mask;
    }
}
