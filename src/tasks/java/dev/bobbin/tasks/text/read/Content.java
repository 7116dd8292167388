package dev.bobbin.tasks.text.read;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;

/** A file's bytes after decompression. Unlike a stream's, no read returns bytes from both sides of a section's end. */
public interface Content {
    Content EMPTY = (bytes, offset, length) -> -1;

    /** Puts bytes that were already read back in front of the rest. */
    static Content joined(byte[] head, Content rest) {
        ByteArrayInputStream start = new ByteArrayInputStream(head);
        return (bytes, offset, length) ->
                start.available() > 0 ? start.read(bytes, offset, length) : rest.read(bytes, offset, length);
    }

    /** As {@link InputStream#read(byte[], int, int)}. */
    int read(byte[] bytes, int offset, int length) throws IOException;

    /** Whether the last read returned bytes of a later section. */
    default boolean pastEnd() {
        return false;
    }

    /** The next so many bytes, or all that are left. */
    default byte[] head(int length) throws IOException {
        byte[] head = new byte[length];
        return Arrays.copyOf(head, fill(head, 0, length));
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
