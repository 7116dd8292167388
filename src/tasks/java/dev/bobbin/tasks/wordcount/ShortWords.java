package dev.bobbin.tasks.wordcount;

import static dev.bobbin.tasks.wordcount.Slots.COUNT;
import static dev.bobbin.tasks.wordcount.Slots.HEAD;
import static dev.bobbin.tasks.wordcount.Slots.TAIL;
import static dev.bobbin.tasks.wordcount.WordTable.BATCH;
import static dev.bobbin.tasks.wordcount.WordTable.MIX;

import dev.bobbin.tasks.text.read.ByteView;

/** Counts the words of up to 15 bytes, which are nearly all of prose. Each lies whole in its slot. */
final class ShortWords {
    static final int LONGEST = 15;
    /** A slot, and its part of the array that sorts the table. */
    static final int SLOT_BYTES = 30;

    /** A word moves to the {@link HotWords} each time it has missed there so often. */
    private static final int PROMOTION = 32;

    private static final long OTHER_MIX = 0xC2B2AE3D27D4EB4FL;
    private static final long[] HEAD_MASKS = masks(0);
    private static final long[] TAIL_MASKS = masks(8);
    private static final long[] FREED = {};

    private final long seed;
    private final long[] heads = new long[BATCH];
    private final long[] tails = new long[BATCH];
    private final long[] hashes = new long[BATCH];
    private final int[] missedWords = new int[BATCH];
    private final HotWords hot = new HotWords();
    private Slots slots = new Slots(Slots.PAGE_BITS);
    private int size;

    @SuppressWarnings("UnusedVariable") // Written so that the compiler keeps the loads that feed it.
    private long fetched;

    ShortWords(long seed) {
        this.seed = seed;
    }

    /** Counts the short words of a batch. Puts the numbers of the others in {@code longWords}, and returns how many. */
    int addAll(ByteView text, int[] edges, long[] counts, int words, int[] longWords) {
        // Short loops without branches let the processor work on many words at once.
        for (int word = 0; word < words; word++) {
            prepare(word, text, edges[2 * word], edges[2 * word + 1] - edges[2 * word]);
        }
        int missed = 0;
        for (int word = 0; word < words; word++) {
            missedWords[missed] = word;
            missed += hot.miss(hashes[word], heads[word], tails[word], counts[word]);
        }
        int left = 0;
        int kept = 0;
        for (int miss = 0; miss < missed; miss++) {
            int word = missedWords[miss];
            int isLong = (LONGEST - (int) (tails[word] >>> 56)) >>> 31;
            longWords[left] = word;
            missedWords[kept] = word;
            left += isLong;
            kept += 1 - isLong;
        }
        fetch(kept);
        for (int miss = 0; miss < kept; miss++) {
            count(missedWords[miss], counts[missedWords[miss]]);
        }
        return left;
    }

    /** The number of slots that would have room for another batch. */
    int slotsNeeded() {
        return size + BATCH > slots.capacity() / 4 * 3 ? 2 * slots.capacity() : slots.capacity();
    }

    void makeRoom() {
        if (slotsNeeded() == slots.capacity()) {
            return;
        }
        hot.flush(slots);
        Slots larger = new Slots(slots.bits + 1);
        for (long[] page : slots.pages) {
            for (int at = 0; at < page.length; at += 3) {
                if (page[at + TAIL] != 0) {
                    int slot = larger.home(hash(page[at + HEAD], page[at + TAIL]));
                    while (larger.isUsed(slot)) {
                        slot = larger.after(slot);
                    }
                    System.arraycopy(page, at, larger.page(slot), Slots.offset(slot), 3);
                }
            }
        }
        slots = larger;
    }

    /** Frees each page of slots once its words are moved, so nothing can be counted here afterwards. */
    void moveTo(WordRecords records) {
        hot.flush(slots);
        ByteView word = new ByteView(new byte[LONGEST + 1]);
        for (int number = 0; number < slots.pages.length; number++) {
            long[] page = slots.pages[number];
            slots.pages[number] = FREED;
            for (int at = 0; at < page.length; at += 3) {
                if (page[at + TAIL] != 0) {
                    word.putLong(0, page[at + HEAD]);
                    word.putLong(8, page[at + TAIL]);
                    records.add(word.bytes, 0, word.bytes[LONGEST], page[at + COUNT]);
                }
            }
        }
    }

    /** A long word gets the length 16, which no word here has. */
    private void prepare(int word, ByteView text, int start, int fullLength) {
        int excess = fullLength - (LONGEST + 1);
        int length = LONGEST + 1 + (excess & excess >> 31);
        long head = text.getLong(start) & HEAD_MASKS[length & 31];
        long tail = (text.getLong(start + 8) & TAIL_MASKS[length & 31]) | (long) length << 56;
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

    private void count(int word, long count) {
        long head = heads[word];
        long tail = tails[word];
        for (int slot = slots.home(hashes[word]); ; slot = slots.after(slot)) {
            long[] page = slots.page(slot);
            int at = Slots.offset(slot);
            if (((page[at + HEAD] ^ head) | (page[at + TAIL] ^ tail)) == 0) {
                page[at + COUNT] += count;
                if (page[at + COUNT] % PROMOTION == 0) {
                    hot.admit(hashes[word], head, tail, slot, slots);
                }
                return;
            }
            if (page[at + TAIL] == 0) {
                page[at + HEAD] = head;
                page[at + TAIL] = tail;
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

    /** For each length, keeps the bytes of a word that lie in the eight from {@code first}. */
    private static long[] masks(int first) {
        long[] masks = new long[32];
        for (int length = first; length <= LONGEST; length++) {
            masks[length] = length - first >= 8 ? -1L : (1L << (8 * (length - first))) - 1;
        }
        return masks;
    }
}
