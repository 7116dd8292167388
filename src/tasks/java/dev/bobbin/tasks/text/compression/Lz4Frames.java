package dev.bobbin.tasks.text.compression;

import dev.bobbin.tasks.text.read.Content;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.io.IOUtils;

/**
 * Reads the format of the lz4 tool. Commons Compress reads all of it, but slowly. lz4-java is much faster, but refuses
 * blocks that depend on each other, and allocates up to 8 MB for every frame, however short. It therefore reads only a
 * first frame of independent blocks, which is the whole of a file that the tool wrote with its defaults.
 */
final class Lz4Frames implements Content {
    private static final int FLAGS_AT = 4;
    private static final int INDEPENDENT_BLOCKS = 0x20;
    /** Stands in for the first frame, because the rest need not begin with a frame of text. */
    private static final byte[] EMPTY_FRAME = {4, 0x22, 0x4D, 0x18, 0x60, 0x40, (byte) 0x82, 0, 0, 0, 0};

    private final InputStream in;
    private InputStream frames;

    /** The stream must support marks. */
    Lz4Frames(InputStream in) throws IOException {
        this.in = in;
        byte[] header = new byte[FLAGS_AT + 1];
        in.mark(header.length);
        IOUtils.readFully(in, header);
        in.reset();
        frames = (header[FLAGS_AT] & INDEPENDENT_BLOCKS) == 0
                ? new FramedLZ4CompressorInputStream(in, true)
                : new LZ4FrameInputStream(
                        in,
                        LZ4Factory.safeInstance().safeDecompressor(),
                        XXHashFactory.safeInstance().hash32(),
                        true);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = frames.read(bytes, offset, length);
        if (count < 0 && frames instanceof LZ4FrameInputStream) {
            frames = new FramedLZ4CompressorInputStream(
                    new SequenceInputStream(new ByteArrayInputStream(EMPTY_FRAME), in), true);
            return frames.read(bytes, offset, length);
        }
        return count;
    }
}
