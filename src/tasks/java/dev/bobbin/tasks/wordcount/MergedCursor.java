package dev.bobbin.tasks.wordcount;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Merges sorted cursors, adding up the counts of equal words. */
final class MergedCursor extends WordCursor {
    private final WordCursor[] heap;
    private final Runnable alive;
    private int size;
    private int steps;

    /** {@code alive} is called now and then, so that Hadoop does not take a long merge for a hung task. */
    MergedCursor(List<? extends WordCursor> sources, Runnable alive) throws IOException {
        this.alive = alive;
        heap = new WordCursor[sources.size()];
        for (WordCursor source : sources) {
            if (source.next()) {
                heap[size++] = source;
            }
        }
        Arrays.sort(heap, 0, size, WordCursor::compareWord);
    }

    @Override
    boolean next() throws IOException {
        if (size == 0) {
            return false;
        }
        if ((++steps & 0xFFFF) == 0) {
            if (Thread.currentThread().isInterrupted()) {
                throw new java.io.InterruptedIOException("Stopped while merging");
            }
            alive.run();
        }
        length = heap[0].length;
        if (bytes.length < length + WordTable.PADDING) {
            bytes = new byte[length + length / 8 + 4 * WordTable.PADDING];
        }
        System.arraycopy(heap[0].bytes, heap[0].start, bytes, 0, length);
        count = 0;
        do {
            count += heap[0].count;
            advanceFirst();
        } while (size > 0 && heap[0].length == length && compareWord(heap[0]) == 0);
        return true;
    }

    private void advanceFirst() throws IOException {
        WordCursor moving = heap[0].next() ? heap[0] : heap[--size];
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            int least = child + 1 < size && heap[child + 1].compareWord(heap[child]) < 0 ? child + 1 : child;
            if (moving.compareWord(heap[least]) <= 0) {
                break;
            }
            heap[at] = heap[least];
            at = least;
        }
        heap[at] = moving;
    }
}
