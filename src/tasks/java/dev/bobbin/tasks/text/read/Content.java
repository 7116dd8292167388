package dev.bobbin.tasks.text.read;

import java.io.IOException;

/** A file's bytes after decompression. Unlike a stream's, no read returns bytes from both sides of a section's end. */
public interface Content {
    /** As {@link InputStream#read(byte[], int, int)}. */
    int read(byte[] bytes, int offset, int length) throws IOException;

    /** Whether the last read returned bytes of a later section. */
    default boolean pastEnd() {
        return false;
    }

    /** Reads to the end, which is where checksums are tested. */
    default void drain() throws IOException {
        byte[] bytes = new byte[4096];
        while (read(bytes, 0, bytes.length) >= 0) {}
    }

    /** Returns less than {@code length} only at the end. */
    default int fill(byte[] bytes, int offset, int length) throws IOException {
        int filled = 0;
        while (filled < length) {
            int count = read(bytes, offset + filled, length - filled);
            if (count < 0) {
                break;
            }
            filled += count;
        }
        return filled;
    }
}
