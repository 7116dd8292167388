package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.text.read.ByteView;
import java.util.ArrayList;
import java.util.List;

/** Holds the words that are too long for a table's slots. A reference is a page and an offset, in 31 bits. */
final class LongWords {
    private static final int PAGE_BITS = 17;
    private static final int PAGE = 1 << PAGE_BITS;

    private final List<ByteView> pages = new ArrayList<>();
    private int used = PAGE;
    private long allocated;

    int add(byte[] text, int start, int length) {
        int needed = Integer.BYTES + length;
        if (used + needed > PAGE) {
            int size = Math.max(PAGE, needed) + WordTable.PADDING;
            pages.add(new ByteView(new byte[size]));
            allocated += size;
            used = 0;
        }
        int reference = (pages.size() - 1) << PAGE_BITS | used;
        page(reference).putInt(used, length);
        System.arraycopy(text, start, page(reference).bytes, start(reference), length);
        used += needed;
        return reference;
    }

    boolean matches(int reference, ByteView text, int start, int length) {
        if (length(reference) != length) {
            return false;
        }
        ByteView page = page(reference);
        int own = start(reference);
        long difference = page.getLong(own + length - 8) ^ text.getLong(start + length - 8);
        for (int at = 0; at < length - 8; at += 8) {
            difference |= page.getLong(own + at) ^ text.getLong(start + at);
        }
        return difference == 0;
    }

    ByteView page(int reference) {
        return pages.get(reference >>> PAGE_BITS);
    }

    int start(int reference) {
        return (reference & (PAGE - 1)) + Integer.BYTES;
    }

    int length(int reference) {
        return page(reference).getInt(reference & (PAGE - 1));
    }

    long allocatedBytes() {
        return allocated;
    }
}
