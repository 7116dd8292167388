package dev.bobbin.tasks.wordcount;

import java.io.IOException;
import java.util.Arrays;

/** Words and counts packed together, as they go to disk and through the shuffle. */
final class WordBatch {
    private static final int LONGEST_NUMBERS = 15;

    private byte[] bytes = new byte[256];
    private int size;

    void add(WordCursor word) {
        int needed = size + word.length + LONGEST_NUMBERS;
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(needed, 2 * size));
        }
        addNumber(word.length);
        addNumber(word.count);
        System.arraycopy(word.bytes, word.start, bytes, size, word.length);
        size += word.length;
    }

    byte[] bytes() {
        return bytes;
    }

    int size() {
        return size;
    }

    private void addNumber(long number) {
        long rest = number;
        for (; rest > 0x7F; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
    }

    /** Steps through one batch after another. */
    abstract static class Reader extends WordCursor {
        private int position;
        private int end;

        /** Puts the next batch in {@link #room} and returns its size; zero when there is none. */
        abstract int nextBatch() throws IOException;

        final byte[] room(int size) {
            if (bytes.length < size + WordTable.PADDING || bytes.length > 4L * size + 1024) {
                bytes = new byte[size + size / 16 + WordTable.PADDING];
            }
            return bytes;
        }

        @Override
        final boolean next() throws IOException {
            if (position == end) {
                position = 0;
                end = nextBatch();
                if (end == 0) {
                    return false;
                }
            }
            length = (int) number();
            count = number();
            start = position;
            position += length;
            return true;
        }

        private long number() {
            long number = 0;
            for (int shift = 0; ; shift += 7) {
                byte b = bytes[position++];
                number |= (b & 0x7FL) << shift;
                if (b >= 0) {
                    return number;
                }
            }
        }
    }
}
