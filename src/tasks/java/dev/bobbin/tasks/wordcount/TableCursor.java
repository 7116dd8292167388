package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.text.read.ByteView;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** The words of a table that is no longer changing. */
final class TableCursor extends WordCursor {
    private static final int SLOT_BITS = 28;
    private static final long SLOT_MASK = (1L << SLOT_BITS) - 1;

    private final Slots slots;
    private final long[] order;
    private final ByteView scratch = new ByteView(new byte[16 + WordTable.PADDING]);
    private int position;

    TableCursor(Slots slots, int size) {
        this.slots = slots;
        this.order = new long[size];
        for (int slot = 0, found = 0; found < size; slot++) {
            if (slots.isUsed(slot)) {
                order[found++] = slot;
            }
        }
    }

    /** Sorts by the first four bytes, then each group that shares them by the next four, and so on. */
    TableCursor sorted() {
        Deque<int[]> groups = new ArrayDeque<>();
        groups.push(new int[] {0, order.length, 0});
        while (!groups.isEmpty()) {
            int[] group = groups.pop();
            sort(group[0], group[1], group[2], groups);
        }
        return this;
    }

    private void sort(int from, int to, int depth, Deque<int[]> ties) {
        for (int at = from; at < to; at++) {
            int slot = (int) (order[at] & SLOT_MASK);
            order[at] = slots.digit(slot, depth) << SLOT_BITS | slot;
        }
        Arrays.sort(order, from, to);
        for (int first = from, at = from + 1; at <= to; at++) {
            if (at == to || (order[at] ^ order[first]) >>> SLOT_BITS != 0) {
                if (at - first > 1) {
                    ties.push(new int[] {first, at, depth + 4});
                }
                first = at;
            }
        }
    }

    @Override
    boolean next() {
        if (position == order.length) {
            return false;
        }
        slots.load((int) (order[position++] & SLOT_MASK), this, scratch);
        return true;
    }
}
