package dev.bobbin.tasks.text.compression;

import dev.bobbin.tasks.text.read.Content;
import dev.bobbin.tasks.text.read.ContentStream;
import java.io.IOException;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** The JDK's reader stops without a word at a later member whose header is damaged or cut short. This one throws. */
final class GzipMembers extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    private final Source source;
    private long filledTo;

    GzipMembers(Content compressed, int bufferBytes) throws IOException {
        this(new Source(compressed), bufferBytes);
    }

    private GzipMembers(Source source, int bufferBytes) throws IOException {
        super(source, bufferBytes);
        this.source = source;
        this.filledTo = source.position();
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        filledTo = source.position();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (eos) {
            return -1;
        }
        int count = super.read(bytes, offset, length);
        if (count < 0) {
            long end = filledTo - inf.getRemaining() + TRAILER_BYTES;
            inf.end();
            // Tapes and some uploaders pad with zeros.
            while (source.endOfData <= end && source.read(buf, 0, buf.length) >= 0) {}
            if (source.endOfData > end) {
                throw new ZipException("something other than gzip follows its last whole member");
            }
        }
        return count;
    }

    private static final class Source extends ContentStream {
        /** Just past the last byte so far that is not zero. */
        private long endOfData;

        Source(Content content) {
            super(content);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) {
            int count = super.read(bytes, offset, length);
            int data = count;
            while (data > 0 && bytes[offset + data - 1] == 0) {
                data--;
            }
            endOfData = data > 0 ? position() - count + data : endOfData;
            return count;
        }
    }
}
