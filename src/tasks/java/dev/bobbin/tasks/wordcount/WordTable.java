package dev.bobbin.tasks.wordcount;

import static dev.bobbin.tasks.wordcount.Slots.COUNT;
import static dev.bobbin.tasks.wordcount.Slots.HEAD;
import static dev.bobbin.tasks.wordcount.Slots.LONGEST_INLINE;
import static dev.bobbin.tasks.wordcount.Slots.REFERENCE;
import static dev.bobbin.tasks.wordcount.Slots.TAIL;

import dev.bobbin.tasks.text.read.ByteView;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;

/** Counts words for one thread, allocating nothing for a word. When its memory is used up it empties itself. */
final class WordTable implements AutoCloseable {
    /** How far past a word's end its array must be readable. */
    static final int PADDING = 16;

    static final int BATCH = 256;

    /** A slot, and its part of the array that sorts the table. */
    private static final int SLOT_BYTES = 30;

    /** A word moves to the front each time it has missed there so often. */
    private static final int PROMOTION = 32;

    private static final long MIX = 0x9E3779B97F4A7C15L;
    private static final long OTHER_MIX = 0xC2B2AE3D27D4EB4FL;
    private static final long[] HEAD_MASKS = masks(0);
    private static final long[] TAIL_MASKS = masks(8);

    interface Overflow {
        void take(TableCursor words) throws IOException;
    }

    // Each table hashes differently: words arriving in another table's order would otherwise pile up.
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final long[] heads = new long[BATCH];
    private final long[] tails = new long[BATCH];
    private final long[] hashes = new long[BATCH];
    private final int[] missedWords = new int[BATCH];
    private final HotWords hot = new HotWords();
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
        // Short loops with little dependence between steps let the processor work on many words at once.
        for (int word = 0; word < words; word++) {
            prepare(word, text, edges[2 * word], edges[2 * word + 1] - edges[2 * word]);
        }
        int missed = 0;
        for (int word = 0; word < words; word++) {
            missedWords[missed] = word;
            missed += hot.miss(hashes[word], heads[word], tails[word]);
        }
        fetch(missed);
        for (int miss = 0; miss < missed; miss++) {
            int word = missedWords[miss];
            count(word, text, edges[2 * word], edges[2 * word + 1] - edges[2 * word], 1);
        }
    }

    void add(ByteView text, int start, int length, long count) throws IOException {
        makeRoom(1);
        prepare(0, text, start, length);
        count(0, text, start, length, count);
    }

    TableCursor words() {
        hot.flush(slots);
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
            tail = (Long.MIN_VALUE | hashLongWord(text, start, length) >>> 1) & ~REFERENCE;
        }
        heads[word] = head;
        tails[word] = tail;
        hashes[word] = hash(head, tail);
    }

    /** Java cannot prefetch, but a loop of independent loads lets the processor overlap their cache misses. */
    private void fetch(int missed) {
        long sum = 0;
        for (int miss = 0; miss < missed; miss++) {
            int slot = slots.home(hashes[missedWords[miss]]);
            long[] page = slots.page(slot);
            sum += page[Slots.offset(slot)] + page[Math.min(Slots.offset(slot) + 3 + COUNT, page.length - 1)];
        }
        fetched = sum;
    }

    private void count(int word, ByteView text, int start, int length, long count) {
        long head = heads[word];
        long tail = tails[word];
        long hash = hashes[word];
        for (int slot = slots.home(hash); ; slot = (slot + 1) & (slots.capacity() - 1)) {
            long[] page = slots.page(slot);
            int at = Slots.offset(slot);
            long found = page[at + TAIL];
            if (page[at + HEAD] == head
                    && (tail > 0
                            ? found == tail
                            : (found & ~REFERENCE) == tail
                                    && slots.longWords.matches((int) (found & REFERENCE), text, start, length))) {
                page[at + COUNT] += count;
                if (page[at + COUNT] % PROMOTION == 0 && tail > 0) {
                    hot.admit(hash, head, tail, slot, slots);
                }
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

    private long hash(long head, long tail) {
        long mixed = (head ^ seed) * MIX + tail * OTHER_MIX;
        return (mixed ^ mixed >>> 32) * MIX;
    }

    private long hashLongWord(ByteView text, int start, int length) {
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
        hot.flush(slots);
        Slots larger = new Slots(slots.bits + 1, slots.longWords);
        for (long[] page : slots.pages) {
            for (int at = 0; at < page.length; at += 3) {
                long tail = page[at + TAIL];
                if (tail != 0) {
                    int slot = larger.home(hash(page[at + HEAD], tail < 0 ? tail & ~REFERENCE : tail));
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
