package dev.bobbin.tasks.wordcount;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.io.IOUtils;

/** Brings the words of any number of tables into one order, keeping on disk what they had no memory for. */
final class WordSorter implements CountSink, Closeable {
    private static final int MAX_RUNS = 64;
    private static final long MAX_MERGE_BYTES = 32 << 20;

    private final List<SortedRun> runs = new ArrayList<>();
    private final List<WordCursor> inMemory = new ArrayList<>();
    private final Runnable alive;

    WordSorter(Runnable alive) {
        this.alive = alive;
    }

    @Override
    public void take(TableCursor words) throws IOException {
        add(new SortedRun(words.sorted()));
    }

    @Override
    public void takeLast(TableCursor words) {
        WordCursor sorted = words.sorted();
        synchronized (this) {
            inMemory.add(sorted);
        }
    }

    /** The tables must still be open. */
    synchronized WordCursor sorted() throws IOException {
        List<WordCursor> all = cursors(runs);
        all.addAll(inMemory);
        return new MergedCursor(all, alive);
    }

    @Override
    public synchronized void close() {
        runs.forEach(IOUtils::closeStream);
    }

    private synchronized void add(SortedRun run) throws IOException {
        runs.add(run);
        while (runs.size() > MAX_RUNS
                || (runs.size() > 1
                        && runs.stream().mapToLong(SortedRun::largestBatch).sum() > MAX_MERGE_BYTES)) {
            mergeSmallest();
        }
    }

    /** Takes runs of like size, so that a word is rewritten only a logarithmic number of times. */
    private void mergeSmallest() throws IOException {
        runs.sort(Comparator.comparingLong(SortedRun::size));
        int count = 2;
        long total = runs.get(0).size() + runs.get(1).size();
        while (count < runs.size()
                && runs.get(count).size() <= Math.min(total, 4 * runs.get(1).size())) {
            total += runs.get(count++).size();
        }
        List<SortedRun> smallest = runs.subList(0, count);
        SortedRun merged = new SortedRun(new MergedCursor(cursors(smallest), alive));
        smallest.forEach(IOUtils::closeStream);
        smallest.clear();
        runs.add(merged);
    }

    private static List<WordCursor> cursors(List<SortedRun> runs) throws IOException {
        List<WordCursor> cursors = new ArrayList<>();
        for (SortedRun run : runs) {
            cursors.add(run.words());
        }
        return cursors;
    }
}
