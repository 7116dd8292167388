package dev.bobbin.tasks.text.compression;

import dev.bobbin.tasks.text.read.StoredFile;
import java.io.IOException;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** The JDK's reader stops without a word at a later member whose header is damaged or cut short. This one throws. */
final class GzipMembers extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    private final StoredFile stored;
    private long filledTo;

    GzipMembers(StoredFile stored, int bufferBytes) throws IOException {
        super(stored, bufferBytes);
        this.stored = stored;
        this.filledTo = stored.position();
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        filledTo = stored.position();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = super.read(bytes, offset, length);
        if (count < 0) {
            // Tapes and some uploaders pad with zeros.
            for (byte rest : stored.peek(filledTo - inf.getRemaining() + TRAILER_BYTES, StoredFile.HEAD_BYTES)) {
                if (rest != 0) {
                    throw new ZipException("something other than gzip follows its last whole member");
                }
            }
        }
        return count;
    }
}
