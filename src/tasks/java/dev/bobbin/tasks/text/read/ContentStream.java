package dev.bobbin.tasks.text.read;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * Content as a stream for a library to read. As with a {@link StoredFile}, its faults are unchecked, so that the
 * library neither swallows them nor has its own format blamed for them.
 */
public class ContentStream extends InputStream {
    private final Content content;
    private long position;

    public ContentStream(Content content) {
        this.content = content;
    }

    public final long position() {
        return position;
    }

    @Override
    public final int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
        try {
            int count = 0;
            while (count == 0 && length > 0) {
                count = content.read(bytes, offset, length);
            }
            position += Math.max(0, count);
            return count;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The JDK's gzip reader looks for a further member only if this is positive. */
    @Override
    public final int available() {
        return 1;
    }
}
