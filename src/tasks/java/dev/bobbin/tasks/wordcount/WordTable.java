package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.text.read.ByteView;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;

/** Counts words for one thread, allocating nothing for a word. When its memory is used up it empties itself. */
final class WordTable implements AutoCloseable {
    /** How far past a word's end its array must be readable. */
    static final int PADDING = 16;

    static final int BATCH = 256;
    static final long MIX = 0x9E3779B97F4A7C15L;

    private static final long[] ONES = LongStream.generate(() -> 1).limit(BATCH).toArray();

    interface Overflow {
        void take(TableCursor words) throws IOException;
    }

    // Each table hashes differently: words arriving in another table's order would otherwise pile up.
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final int[] longInBatch = new int[BATCH];
    private final TableMemory memory;
    private final Overflow overflow;
    private WordRecords records = new WordRecords();
    private ShortWords shortWords = new ShortWords(seed);
    private LongWords longWords = new LongWords(seed, records);
    private long reservedBytes;

    WordTable(TableMemory memory, Overflow overflow) {
        this.memory = memory;
        this.overflow = overflow;
    }

    /** Counts up to {@link #BATCH} words once each. {@code edges} has the start and the end of each. */
    void addAll(ByteView text, int[] edges, int words) throws IOException {
        addAll(text, edges, ONES, words);
    }

    void addAll(ByteView text, int[] edges, long[] counts, int words) throws IOException {
        while (!reserveRoom()) {
            overflow.take(takeWords());
        }
        int left = shortWords.addAll(text, edges, counts, words, longInBatch);
        longWords.addAll(text, edges, counts, longInBatch, left);
    }

    /** Empties the table. The words still count against its memory until it is used again or closed. */
    TableCursor takeWords() {
        WordRecords full = records;
        records = new WordRecords();
        longWords = new LongWords(seed, records);
        shortWords.moveTo(full);
        shortWords = new ShortWords(seed);
        return new TableCursor(full);
    }

    @Override
    public void close() {
        memory.close();
    }

    /** For another batch. An empty table is always granted that. */
    private boolean reserveRoom() {
        long bytes = (long) ShortWords.SLOT_BYTES * shortWords.slotsNeeded()
                + (long) LongWords.SLOT_BYTES * longWords.slotsNeeded()
                + records.allocatedBytes();
        if (bytes != reservedBytes && !memory.resize(bytes)) {
            return false;
        }
        reservedBytes = bytes;
        shortWords.makeRoom();
        longWords.makeRoom();
        return true;
    }
}
