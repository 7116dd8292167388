package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.text.read.ByteView;
import java.io.IOException;

/** Gathers words that come one by one, since a table counts a batch of them much faster. */
final class WordQueue {
    private static final int CAPACITY = 16 * 1024;

    private final WordTable table;
    private final ByteView words = new ByteView(new byte[CAPACITY + WordTable.PADDING]);
    private final int[] edges = new int[2 * WordTable.BATCH];
    private final long[] counts = new long[WordTable.BATCH];
    private int size;
    private int used;

    WordQueue(WordTable table) {
        this.table = table;
    }

    /** At least {@link WordTable#PADDING} bytes must follow the word in its array. */
    void add(byte[] text, int start, int length, long count) throws IOException {
        if (length > CAPACITY) {
            table.addAll(new ByteView(text), new int[] {start, start + length}, new long[] {count}, 1);
            return;
        }
        if (size == WordTable.BATCH || used + length > CAPACITY) {
            flush();
        }
        System.arraycopy(text, start, words.bytes, used, length);
        edges[2 * size] = used;
        used += length;
        edges[2 * size + 1] = used;
        counts[size++] = count;
    }

    void flush() throws IOException {
        table.addAll(words, edges, counts, size);
        size = 0;
        used = 0;
    }
}
