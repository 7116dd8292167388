package dev.bobbin.tasks.text.compression;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.io.IOUtils;

/**
 * Follows the frames of a zstd file (RFC 8878) for the decompressor, which refuses the skippable frames that pzstd
 * writes, and overlooks a file that ends in the first bytes of a frame.
 */
final class ZstdFrames extends InputStream {
    private static final int SKIPPABLE = 0x184D2A50;
    private static final int[] DICTIONARY_BYTES = {0, 1, 2, 4};
    private static final int RUN_BLOCK = 1;

    private final BufferedInputStream in;
    private int passing;
    private boolean inFrame;
    private int checksumBytes;

    ZstdFrames(BufferedInputStream in) {
        this.in = in;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        while (passing == 0) {
            if (inFrame) {
                measureBlock();
            } else if (!measureFrameHeader()) {
                return -1;
            }
        }
        int count = Math.min(length, passing);
        IOUtils.readFully(in, bytes, offset, count);
        passing -= count;
        return count;
    }

    private boolean measureFrameHeader() throws IOException {
        in.mark(1);
        if (in.read() < 0) {
            return false;
        }
        in.reset();
        long header = peek(8);
        if (((int) header & ~0xF) == SKIPPABLE) {
            IOUtils.skipFully(in, 8 + (header >>> 32));
            return true;
        }
        int flags = (int) (header >>> 32) & 0xFF;
        int singleSegment = flags >> 5 & 1;
        int sizeBytes = flags >> 6 == 0 ? singleSegment : 1 << (flags >> 6);
        passing = 5 + (1 - singleSegment) + DICTIONARY_BYTES[flags & 3] + sizeBytes;
        checksumBytes = flags & 4;
        inFrame = true;
        return true;
    }

    private void measureBlock() throws IOException {
        int header = (int) peek(3);
        inFrame = (header & 1) == 0;
        passing = 3 + ((header >> 1 & 3) == RUN_BLOCK ? 1 : header >> 3) + (inFrame ? 0 : checksumBytes);
    }

    private long peek(int count) throws IOException {
        in.mark(count);
        long value = 0;
        for (int at = 0; at < count; at++) {
            long next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            value |= next << (8 * at);
        }
        in.reset();
        return value;
    }
}
