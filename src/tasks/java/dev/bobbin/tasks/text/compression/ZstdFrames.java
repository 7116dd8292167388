package dev.bobbin.tasks.text.compression;

import dev.bobbin.tasks.text.read.Content;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.hadoop.io.IOUtils;

/** Reads the frames of a zstd file (RFC 8878). A window grows with the text, so a small file never needs a large one. */
final class ZstdFrames implements Content {
    private static final int MAGIC = 0xFD2FB528;
    private static final int SKIPPABLE = 0x184D2A50;
    private static final int[] DICTIONARY_BYTES = {0, 1, 2, 4};
    private static final int RAW_BLOCK = 0;
    private static final int RUN_BLOCK = 1;
    private static final int COMPRESSED_BLOCK = 2;
    private static final int LARGEST_BLOCK = 128 * 1024;
    /** The decoder moves several bytes at a time. */
    private static final int PADDING = 64;

    private final DataInputStream in;
    private final WindowMemory.Window memory;
    private final ZstdBlocks blocks = new ZstdBlocks();
    private final byte[] block = new byte[LARGEST_BLOCK + PADDING];
    private byte[] text = new byte[0];
    private int position;
    private int size;

    private boolean inFrame;
    private boolean hasChecksum;
    private long window;
    /** Negative if the frame does not say. */
    private long declaredSize;

    private long frameSize;

    ZstdFrames(InputStream in, WindowMemory.Window memory) throws ReflectiveOperationException {
        this.in = new DataInputStream(in);
        this.memory = memory;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        while (position == size) {
            if (inFrame) {
                readBlock();
            } else if (!readFrameHeader()) {
                return -1;
            }
        }
        int count = Math.min(length, size - position);
        System.arraycopy(text, position, bytes, offset, count);
        position += count;
        return count;
    }

    private boolean readFrameHeader() throws IOException {
        int first = in.read();
        if (first < 0) {
            return false;
        }
        int magic = first | (int) number(3) << 8;
        if ((magic & ~0xF) == SKIPPABLE) {
            IOUtils.skipFully(in, number(4));
            return true;
        }
        if (magic != MAGIC) {
            throw new IOException("something other than zstd follows its last whole frame");
        }
        int flags = in.readUnsignedByte();
        boolean singleSegment = (flags & 0x20) != 0;
        int descriptor = singleSegment ? 0 : in.readUnsignedByte();
        if (number(DICTIONARY_BYTES[flags & 3]) != 0) {
            throw new IOException("it needs the dictionary that it was compressed with");
        }
        int sizeBytes = flags >> 6 == 0 ? (singleSegment ? 1 : 0) : 1 << (flags >> 6);
        declaredSize = sizeBytes == 0 ? -1 : number(sizeBytes) + (sizeBytes == 2 ? 256 : 0);
        window = singleSegment ? declaredSize : (8L + (descriptor & 7)) << (7 + (descriptor >> 3));
        if (window < 0 || window >= 1L << 42) {
            throw new IOException("a frame has an impossible size");
        }
        hasChecksum = (flags & 4) != 0;
        inFrame = true;
        frameSize = 0;
        position = 0;
        size = 0;
        blocks.startFrame();
        return true;
    }

    private void readBlock() throws IOException {
        int header = (int) number(3);
        int type = header >> 1 & 3;
        int length = header >> 3;
        if (length > LARGEST_BLOCK || type > COMPRESSED_BLOCK) {
            throw new IOException("a block's header is damaged");
        }
        while (text.length - size < LARGEST_BLOCK + PADDING) {
            makeRoom();
        }
        if (type == RAW_BLOCK) {
            in.readFully(text, size, length);
        } else if (type == RUN_BLOCK) {
            Arrays.fill(text, size, size + length, in.readByte());
        } else {
            in.readFully(block, 0, length);
            length = blocks.decode(block, length, text, size, LARGEST_BLOCK);
        }
        if (hasChecksum) {
            blocks.addToChecksum(text, size, length);
        }
        size += length;
        frameSize += length;
        if (declaredSize >= 0 && frameSize > declaredSize) {
            throw new IOException("a frame is longer than it says");
        }
        if ((header & 1) != 0) {
            inFrame = false;
            if ((hasChecksum && (int) number(4) != blocks.checksum())
                    || (declaredSize >= 0 && declaredSize != frameSize)) {
                throw new IOException("a frame's checksum or size is wrong");
            }
        }
    }

    /** The array is longer than the window, so that the text has to be moved only now and then. */
    private void makeRoom() {
        long least = window + window / 16 + 2 * LARGEST_BLOCK;
        long full = Math.max(least, Math.min(window + window / 2 + 8 * LARGEST_BLOCK, memory.most()));
        if (declaredSize >= 0) {
            full = Math.min(full, declaredSize + LARGEST_BLOCK + PADDING);
        }
        if (text.length < least && text.length < full) {
            long step = 4L * Math.max(text.length, LARGEST_BLOCK / 2);
            // The largest step that the limit allows is still worth taking: the text may end before it is full.
            long next = step <= WindowMemory.FREE_BYTES ? step : text.length < memory.most() ? memory.most() : full;
            memory.resize(Math.min(next, full));
            text = Arrays.copyOf(text, (int) Math.min(next, full));
        } else {
            int kept = (int) Math.min(size, window);
            System.arraycopy(text, size - kept, text, 0, kept);
            size = kept;
            position = kept;
        }
    }

    private long number(int bytes) throws IOException {
        long value = 0;
        for (int at = 0; at < bytes; at++) {
            value |= (long) in.readUnsignedByte() << (8 * at);
        }
        return value;
    }
}
