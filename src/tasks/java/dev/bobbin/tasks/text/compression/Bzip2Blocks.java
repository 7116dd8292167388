package dev.bobbin.tasks.text.compression;

import dev.bobbin.tasks.text.read.Content;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.io.compress.SplittableCompressionCodec.READ_MODE;
import org.apache.hadoop.io.compress.bzip2.BZip2Constants;
import org.apache.hadoop.io.compress.bzip2.CBZip2InputStream;

/** bzip2 from the first block that starts at or after the file's position. A block belongs where its marker starts. */
final class Bzip2Blocks implements Content {
    private final Blocks blocks;
    private final long ownBytes;
    private boolean pastEnd;

    Bzip2Blocks(InputStream in, boolean startsFile, long ownBytes) throws IOException {
        this.ownBytes = ownBytes;
        blocks = new Blocks(in);
        if (startsFile) {
            blocks.checkGap();
        }
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        while (blocks.found) {
            pastEnd = blocks.getProcessedByteCount() >= ownBytes;
            int count = blocks.read(bytes, offset, length);
            if (count != BZip2Constants.END_OF_BLOCK) {
                return count;
            }
            blocks.checkGap();
        }
        return -1;
    }

    @Override
    public boolean pastEnd() {
        return pastEnd;
    }

    /**
     * Hadoop's reader searches for each block, and so passes silently over a damaged marker or a missing end. The
     * length of the search gives both away. Its constructor searches already: these fields must have no initializers.
     */
    private static final class Blocks extends CBZip2InputStream {
        private static final int END_OF_STREAM_BYTES = 10;
        private static final int LONGEST_GAP = 128;

        private boolean found;
        private long consumed;
        private long searched;

        Blocks(InputStream in) throws IOException {
            super(in, READ_MODE.BYBLOCK);
        }

        @Override
        protected void updateProcessedByteCount(int count) {
            super.updateProcessedByteCount(count);
            consumed += count;
        }

        @Override
        public boolean skipToNextMarker(long marker, int bits) throws IOException {
            consumed = 0;
            found = super.skipToNextMarker(marker, bits);
            searched = consumed;
            return found;
        }

        void checkGap() throws IOException {
            if (searched > LONGEST_GAP || (!found && searched < END_OF_STREAM_BYTES)) {
                throw new IOException("a block or the end of the stream is missing");
            }
        }
    }
}
