package dev.bobbin.tasks.text.read;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.security.AccessControlException;

/**
 * A file's bytes as they are stored. Its faults are unchecked, so that they pass through decompressors, which would
 * swallow them or make them look like corruption.
 */
public final class StoredFile extends InputStream {
    public static final int HEAD_BYTES = 16 * 1024;

    private final TextFile file;
    private final FSDataInputStream in;
    private final LongConsumer progress;
    private final long base;
    private final long end;
    private byte[] head = new byte[0];
    private boolean headIsAll;
    private long position;

    StoredFile(TextFile file, PlainFiles files, LongConsumer progress) throws IOException {
        this.file = file;
        this.progress = progress;
        this.base = Math.max(0, file.offset());
        this.end = file.offset() == TextFile.WHOLE_FILE ? Long.MAX_VALUE : file.size();
        try {
            this.in = files.open(file.path());
        } catch (FileNotFoundException | AccessControlException | java.nio.file.AccessDeniedException e) {
            throw file.unreadable(
                    "was listed but cannot be opened ("
                            + String.valueOf(e.getMessage()).split("\n", 2)[0]
                            + "). Check that it still exists and that the job's user may read it.",
                    e);
        }
    }

    public TextFile file() {
        return file;
    }

    public long position() {
        return position;
    }

    /** Call it first. The bytes are kept, so that a small file is fetched once however often its start is read. */
    byte[] readHead(boolean readingOn) throws IOException {
        if (!readingOn) {
            head = peek(0, HEAD_BYTES);
            return head;
        }
        seek(0);
        // One byte more shows whether it has grown.
        byte[] bytes = new byte[file.isSmall() ? Math.max(HEAD_BYTES, (int) file.size() + 1) : HEAD_BYTES];
        Content content = this::read;
        head = Arrays.copyOf(bytes, content.fill(bytes, 0, bytes.length));
        headIsAll = head.length < bytes.length;
        if (headIsAll) {
            // Its connection is free for others, however long it waits to be read.
            in.close();
        }
        return Arrays.copyOf(head, Math.min(head.length, HEAD_BYTES));
    }

    public void seek(long target) {
        try {
            long next = Math.max(target, head.length);
            if (!headIsAll && next < end && in.getPos() != base + next) {
                in.seek(base + next);
            }
            position = target;
        } catch (EOFException e) {
            throw shrank();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Up to {@code length} bytes from anywhere in the listed size, leaving the position alone. */
    public byte[] peek(long from, int length) {
        byte[] bytes = new byte[(int) Math.max(0, Math.min(length, file.size() - from))];
        try {
            if (bytes.length > 0 && headIsAll) {
                System.arraycopy(head, (int) from, bytes, 0, bytes.length);
            } else if (bytes.length > 0) {
                in.readFully(base + from, bytes);
            }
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
        if (position < head.length) {
            int kept = (int) Math.min(length, head.length - position);
            System.arraycopy(head, (int) position, bytes, offset, kept);
            position += kept;
            return kept;
        }
        int count;
        try {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException("Stopped while reading " + file.name());
            }
            count = headIsAll || position >= end ? -1 : in.read(bytes, offset, (int) Math.min(length, end - position));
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

    @Override
    public void close() throws IOException {
        if (!headIsAll) {
            in.close();
        }
    }

    private UncheckedIOException shrank() {
        return new UncheckedIOException(file.unreadable(
                "became shorter than the " + file.size()
                        + " bytes it had when the job started. Run the job again once nothing is rewriting it.",
                null));
    }
}
