package dev.bobbin.tasks.wordcount;

/** A table's words in the order of their bytes. */
final class SortedCursor extends WordCursor {
    private static final int FETCHED_AHEAD = 64;

    private final WordRecords records;
    private final int[] order;
    private int position;

    @SuppressWarnings("UnusedVariable") // Written so that the compiler keeps the loads that feed it.
    private long fetched;

    SortedCursor(WordRecords records) {
        this.records = records;
        this.order = RadixSort.referencesOf(records);
    }

    @Override
    boolean next() {
        if (position == order.length) {
            return false;
        }
        if (position % FETCHED_AHEAD == 0) {
            fetchAhead();
        }
        records.load(order[position++], this);
        return true;
    }

    /** Neighbours in this order lie far apart in memory. Touching many in one loop overlaps their cache misses. */
    private void fetchAhead() {
        long sum = 0;
        for (int at = position; at < Math.min(order.length, position + FETCHED_AHEAD); at++) {
            sum += records.touch(order[at]);
        }
        fetched = sum;
    }
}
