package dev.bobbin.tasks.text.compression;

import dev.bobbin.tasks.text.read.Content;
import io.airlift.compress.Decompressor;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * The framing of Hadoop's snappy and lz4 codecs: a block's size, then compressed chunks, each with its own size. The
 * libraries' readers allocate whatever a damaged size asks for.
 */
final class HadoopBlocks implements Content {
    private static final int LARGEST_CHUNK = 16 << 20;

    private final DataInputStream in;
    private final Decompressor decompressor;
    private byte[] chunk = new byte[0];
    private int position;
    private int size;
    private int leftInBlock;

    HadoopBlocks(InputStream in, Decompressor decompressor) {
        this.in = new DataInputStream(new BufferedInputStream(in));
        this.decompressor = decompressor;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        while (position == size) {
            if (leftInBlock != 0) {
                readChunk();
                continue;
            }
            in.mark(1);
            if (in.read() < 0) {
                return -1;
            }
            in.reset();
            leftInBlock = in.readInt();
        }
        int count = Math.min(length, size - position);
        System.arraycopy(chunk, position, bytes, offset, count);
        position += count;
        return count;
    }

    private void readChunk() throws IOException {
        int stored = in.readInt();
        if (leftInBlock < 0 || stored <= 0 || stored > LARGEST_CHUNK) {
            throw new IOException("a chunk has an impossible size");
        }
        byte[] compressed = new byte[stored];
        in.readFully(compressed);
        int room = Math.min(leftInBlock, LARGEST_CHUNK);
        if (chunk.length < room) {
            chunk = new byte[room];
        }
        size = decompressor.decompress(compressed, 0, stored, chunk, 0, room);
        position = 0;
        leftInBlock -= size;
    }
}
