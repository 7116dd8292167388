package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.text.read.ByteView;
import java.io.IOException;

/** Gathers words that come one by one, since a table counts a batch of them much faster. */
final class WordQueue {
    private static final int LONGEST = 16;

    private final WordTable table;
    private final ByteView words = new ByteView(new byte[WordTable.BATCH * LONGEST + WordTable.PADDING]);
    private final int[] edges = new int[2 * WordTable.BATCH];
    private int size;

    WordQueue(WordTable table) {
        this.table = table;
    }

    void add(ByteView text, int start, int length, long count) throws IOException {
        if (count > 1 || length > LONGEST) {
            table.add(text, start, length, count);
            return;
        }
        int at = size * LONGEST;
        words.putLong(at, text.getLong(start));
        words.putLong(at + 8, text.getLong(start + 8));
        edges[2 * size] = at;
        edges[2 * size + 1] = at + length;
        if (++size == WordTable.BATCH) {
            flush();
        }
    }

    void flush() throws IOException {
        table.addAll(words, edges, size);
        size = 0;
    }
}
