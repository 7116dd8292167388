package dev.bobbin.tasks.ingest.mirror;

import java.util.Arrays;
import java.util.stream.LongStream;

/** A set of copies' ids, at eight bytes each: an output may have gathered millions. */
public final class CopyIds {
    private final long[] sorted;

    public CopyIds(LongStream ids) {
        this.sorted = ids.sorted().toArray();
    }

    public boolean contains(long id) {
        return indexOf(id) >= 0;
    }

    /** Below {@link #size}, or negative. */
    public int indexOf(long id) {
        return Arrays.binarySearch(sorted, id);
    }

    public long get(int index) {
        return sorted[index];
    }

    public int size() {
        return sorted.length;
    }

    public LongStream stream() {
        return Arrays.stream(sorted);
    }
}
