package dev.bobbin.tasks.text.archive;

import dev.bobbin.tasks.text.compression.Compression;
import dev.bobbin.tasks.text.compression.WindowMemory;
import dev.bobbin.tasks.text.read.Blame;
import dev.bobbin.tasks.text.read.Content;
import dev.bobbin.tasks.text.read.ContentStream;
import dev.bobbin.tasks.text.read.Section;
import dev.bobbin.tasks.text.read.StoredFile;
import dev.bobbin.tasks.text.read.TextFile;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.compressors.deflate64.Deflate64CompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.LZMAInputStream;

/** The members that start in one section of a zip file, so that many threads and tasks can share the file. */
public final class ZipFileMembers implements Members {
    private static final int HEADER = 0x04034B50;
    private static final int HEADER_BYTES = 30;
    private static final int ENCRYPTED = 1;
    private static final int LZMA_HAS_END_MARK = 2;

    private final StoredFile stored;
    private final Section section;
    private final MemberNames names;
    private final Blame blame;
    private final ZipDirectory entry;
    private final Inflater inflater;

    public ZipFileMembers(StoredFile stored, Section section, MemberNames names) throws IOException {
        this.stored = stored;
        this.section = section;
        this.names = names;
        this.blame = new Blame(stored.file(), "zip");
        this.entry = blame.of(() -> new ZipDirectory(stored));
        this.inflater = new Inflater(true);
    }

    @Override
    public @Nullable String next() throws IOException {
        while (blame.of(entry::next)) {
            if (entry.offset >= section.start() && entry.offset < section.end() && !entry.isLink) {
                String path = ZipRules.pathOf(names.decode(entry.name), stored.file(), entry.isFirst());
                if (path != null) {
                    return path;
                }
            }
        }
        return null;
    }

    @Override
    public Content open(TextFile member, WindowMemory.Window window) throws IOException {
        if ((entry.flags & ENCRYPTED) != 0) {
            throw ZipRules.encrypted(member);
        }
        return new Blame(member, "a member of a zip")
                .opening(() -> checked(decompressor(member, storedBytes(), window)));
    }

    @Override
    public void close() {
        inflater.end();
    }

    private Content storedBytes() throws IOException {
        Content file = stored::read;
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        stored.seek(entry.offset);
        file.fill(header.array(), 0, HEADER_BYTES);
        long start = stored.position() + header.getChar(26) + header.getChar(28);
        long end = start + entry.storedSize;
        if (header.getInt(0) != HEADER || end > stored.file().size()) {
            throw new ZipException("its header is damaged");
        }
        stored.seek(start);
        return (bytes, offset, length) -> stored.position() == end
                ? -1
                : stored.read(bytes, offset, (int) Math.min(length, end - stored.position()));
    }

    @SuppressWarnings("StatementSwitchToExpressionSwitch") // This is Java 8.
    private Content decompressor(TextFile member, Content bytes, WindowMemory.Window window) throws IOException {
        switch (entry.storedSize == 0 ? 0 : entry.method) {
            case 0:
                return bytes;
            case 8:
                inflater.reset();
                return new InflaterInputStream(
                        new ContentStream(bytes), inflater, (int) Math.min(entry.storedSize, 1 << 16))::read;
            case 9:
                // Windows uses it for large files.
                return new Deflate64CompressorInputStream(Compression.buffered(bytes))::read;
            case 12:
                return Compression.BZIP2.open(member, bytes, window);
            case 14:
                return lzma(new DataInputStream(Compression.buffered(bytes)), window);
            case 93:
                return Compression.ZSTD.open(member, bytes, window);
            case 95:
                return Compression.XZ.open(member, bytes, window);
            default:
                throw ZipRules.unknownMethod(member, entry.method);
        }
    }

    private Content lzma(DataInputStream in, WindowMemory.Window window) throws IOException {
        in.readInt(); // The encoder's version, and the length of the two fields that follow.
        long size = (entry.flags & LZMA_HAS_END_MARK) == 0 ? entry.size : -1;
        return new LZMAInputStream(in, size, in.readByte(), Integer.reverseBytes(in.readInt()), null, window)::read;
    }

    private Content checked(Content content) {
        CRC32 checksum = new CRC32();
        long[] size = {0};
        return (bytes, offset, length) -> {
            int count = content.read(bytes, offset, length);
            checksum.update(bytes, offset, Math.max(0, count));
            size[0] += Math.max(0, count);
            // Some archivers let a size of 32 bits run over.
            if (count < 0 && (checksum.getValue() != entry.checksum || (int) size[0] != (int) entry.size)) {
                throw ZipRules.wrongChecksum();
            }
            return count;
        };
    }
}
