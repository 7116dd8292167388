package dev.bobbin.tasks.wordcount;

import static dev.bobbin.tasks.wordcount.Slots.COUNT;
import static dev.bobbin.tasks.wordcount.Slots.HEAD;
import static dev.bobbin.tasks.wordcount.Slots.LONGEST_INLINE;
import static dev.bobbin.tasks.wordcount.Slots.REFERENCE;
import static dev.bobbin.tasks.wordcount.Slots.TAIL;

import dev.bobbin.tasks.text.ByteView;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;

/** Counts words for one thread, allocating nothing for a word. When its memory is used up it empties itself. */
final class WordTable implements AutoCloseable {
    /** How far past a word's end its array must be readable. */
    static final int PADDING = 16;

    static final int BATCH = 256;

    /** A slot, and its part of the array that sorts the table. */
    private static final int SLOT_BYTES = 30;

    private static final long MIX = 0x9E3779B97F4A7C15L;
    private static final long[] HEAD_MASKS = masks(0);
    private static final long[] TAIL_MASKS = masks(8);

    interface Overflow {
        void take(TableCursor words) throws IOException;
    }

    // Each table hashes differently: words arriving in another table's order would otherwise pile up.
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final long[] keys = new long[2 * BATCH];
    private final int[] homes = new int[BATCH];
    private final TableMemory memory;
    private final Overflow overflow;
    private Slots slots = new Slots(Slots.PAGE_BITS, new LongWords());
    private int size;
    private long accountedLongWords;

    @SuppressWarnings("UnusedVariable") // Written so that the compiler keeps the loads that feed it.
    private long fetched;

    WordTable(TableMemory memory, Overflow overflow) {
        this.memory = memory;
        this.overflow = overflow;
    }

    /** Counts up to {@link #BATCH} words, each given as its start and end in {@code edges}. */
    void addAll(ByteView text, int[] edges, int words) throws IOException {
        makeRoom(words);
        for (int word = 0; word < words; word++) {
            prepare(word, text, edges[2 * word], edges[2 * word + 1] - edges[2 * word]);
        }
        // Java cannot prefetch, but a loop of independent loads lets the processor overlap their cache misses.
        long sum = 0;
        for (int word = 0; word < words; word++) {
            sum += slots.page(homes[word])[Slots.offset(homes[word]) + TAIL];
        }
        fetched = sum;
        for (int word = 0; word < words; word++) {
            count(word, text, edges[2 * word], edges[2 * word + 1] - edges[2 * word], 1);
        }
    }

    void add(ByteView text, int start, int length, long count) throws IOException {
        makeRoom(1);
        prepare(0, text, start, length);
        count(0, text, start, length, count);
    }

    TableCursor words() {
        return new TableCursor(slots, size);
    }

    @Override
    public void close() {
        memory.close();
    }

    private void prepare(int word, ByteView text, int start, int length) {
        long head = text.getLong(start);
        long tail;
        if (length <= LONGEST_INLINE) {
            head &= HEAD_MASKS[length];
            tail = (text.getLong(start + 8) & TAIL_MASKS[length]) | (long) length << 56;
        } else {
            tail = (Long.MIN_VALUE | hash(text, start, length) >>> 1) & ~REFERENCE;
        }
        keys[2 * word] = head;
        keys[2 * word + 1] = tail;
        homes[word] = home(head, tail, slots.bits);
    }

    private void count(int word, ByteView text, int start, int length, long count) {
        long head = keys[2 * word];
        long tail = keys[2 * word + 1];
        for (int slot = homes[word]; ; slot = (slot + 1) & (slots.capacity() - 1)) {
            long[] page = slots.page(slot);
            int at = Slots.offset(slot);
            long found = page[at + TAIL];
            if (page[at + HEAD] == head
                    && (tail > 0
                            ? found == tail
                            : (found & ~REFERENCE) == tail
                                    && slots.longWords.matches((int) (found & REFERENCE), text, start, length))) {
                page[at + COUNT] += count;
                return;
            }
            if (found == 0) {
                page[at + HEAD] = head;
                page[at + TAIL] = tail > 0 ? tail : tail | slots.longWords.add(text.bytes, start, length);
                page[at + COUNT] = count;
                size++;
                return;
            }
        }
    }

    private int home(long head, long tail, int bits) {
        long mixed = (head ^ seed) * MIX;
        mixed = (mixed ^ mixed >>> 32 ^ tail) * MIX;
        return (int) (((mixed ^ mixed >>> 32) * MIX) >>> (64 - bits));
    }

    private long hash(ByteView text, int start, int length) {
        long hash = seed + length;
        for (int at = start + 8; at < start + length - 8; at += 8) {
            hash = (hash ^ text.getLong(at)) * MIX;
            hash ^= hash >>> 32;
        }
        return (hash ^ text.getLong(start + length - 8)) * MIX;
    }

    private void makeRoom(int words) throws IOException {
        boolean crowded = size + words > slots.capacity() / 4 * 3;
        long longWords = slots.longWords.allocatedBytes();
        if (!crowded && longWords == accountedLongWords) {
            return;
        }
        accountedLongWords = longWords;
        int bits = crowded ? slots.bits + 1 : slots.bits;
        if (!memory.resize(((long) SLOT_BYTES << bits) + longWords)) {
            empty();
        } else if (crowded) {
            grow();
        }
    }

    private void empty() throws IOException {
        overflow.take(words());
        size = 0;
        accountedLongWords = 0;
        // Keeps its size, unless its share has shrunk or long words need the room.
        int bits = slots.longWords.allocatedBytes() > (long) SLOT_BYTES << slots.bits ? Slots.PAGE_BITS : slots.bits;
        while (!memory.resize((long) SLOT_BYTES << bits)) {
            bits--;
        }
        slots = new Slots(Slots.PAGE_BITS, new LongWords()); // Frees the old pages first.
        slots = new Slots(bits, slots.longWords);
    }

    private void grow() {
        Slots larger = new Slots(slots.bits + 1, slots.longWords);
        for (long[] page : slots.pages) {
            for (int at = 0; at < page.length; at += 3) {
                long tail = page[at + TAIL];
                if (tail != 0) {
                    int slot = home(page[at + HEAD], tail < 0 ? tail & ~REFERENCE : tail, larger.bits);
                    while (larger.isUsed(slot)) {
                        slot = (slot + 1) & (larger.capacity() - 1);
                    }
                    System.arraycopy(page, at, larger.page(slot), Slots.offset(slot), 3);
                }
            }
        }
        slots = larger;
    }

    /** For each length, keeps the bytes of a word that lie in the eight from {@code first}. */
    private static long[] masks(int first) {
        long[] masks = new long[LONGEST_INLINE + 1];
        for (int length = first; length < masks.length; length++) {
            masks[length] = length - first >= 8 ? -1L : (1L << (8 * (length - first))) - 1;
        }
        return masks;
    }
}
