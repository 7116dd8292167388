package dev.bobbin.tasks.text;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.function.LongConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.security.AccessControlException;

/**
 * A file's bytes as they are stored. Its faults are unchecked, so that they pass through decompressors, which would
 * swallow them or make them look like corruption.
 */
final class StoredFile extends InputStream {
    private final TextFile file;
    private final FSDataInputStream in;
    private final LongConsumer progress;
    private long position;

    StoredFile(TextFile file, Configuration conf, LongConsumer progress) throws IOException {
        this.file = file;
        this.progress = progress;
        try {
            this.in = PlainFiles.fileSystemOf(file.path(), conf).open(file.path());
        } catch (FileNotFoundException | AccessControlException | java.nio.file.AccessDeniedException e) {
            throw file.unreadable(
                    "was listed but cannot be opened (" + e.getMessage()
                            + "). Check that it still exists and that the job's user may read it.",
                    e);
        }
    }

    TextFile file() {
        return file;
    }

    long position() {
        return position;
    }

    void seek(long target) {
        try {
            in.seek(target);
            position = target;
        } catch (EOFException e) {
            throw shrank();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Up to {@code length} bytes from anywhere in the listed size, leaving the position alone. */
    byte[] peek(long from, int length) {
        byte[] bytes = new byte[(int) Math.max(0, Math.min(length, file.size() - from))];
        try {
            in.readFully(from, bytes);
            return bytes;
        } catch (EOFException e) {
            throw shrank();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
        int count;
        try {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("Stopped while reading " + file.name());
            }
            count = in.read(bytes, offset, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (count > 0) {
            position += count;
            progress.accept(count);
        } else if (count < 0 && position < file.size()) {
            throw shrank();
        }
        return count;
    }

    /** The JDK's gzip reader looks for a further member only if this is positive. */
    @Override
    public int available() {
        return 1;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private UncheckedIOException shrank() {
        return new UncheckedIOException(file.unreadable(
                "became shorter than the " + file.size()
                        + " bytes it had when the job started. Run the job again once nothing is rewriting it.",
                null));
    }
}
