package dev.bobbin.tasks.text.compression;

import static dev.bobbin.tasks.text.charset.Charsets.hasAt;

import dev.bobbin.tasks.text.read.Blame;
import dev.bobbin.tasks.text.read.Content;
import dev.bobbin.tasks.text.read.ContentStream;
import dev.bobbin.tasks.text.read.PlainContent;
import dev.bobbin.tasks.text.read.StoredFile;
import dev.bobbin.tasks.text.read.TextFile;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.snappy.SnappyFramedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.input.UnsynchronizedBufferedInputStream;
import org.tukaani.xz.XZInputStream;

/** The ways that an input can be compressed. None needs Hadoop's native library. */
public enum Compression {
    NONE("plain", ""),
    GZIP("gzip", ".gz .tgz"),
    BZIP2("bzip2", ".bz2 .tbz2 .tbz"),
    XZ("xz", ".xz .txz"),
    ZSTD("zstd", ".zst .tzst"),
    LZ4_FRAMED("lz4", ""),
    SNAPPY_FRAMED("framed snappy", ".sz"),
    SNAPPY("Hadoop's snappy format", ".snappy"),
    LZ4("Hadoop's lz4 format", ".lz4"),
    DEFLATE("Hadoop's deflate format", ".deflate");

    private static final int BUFFER_BYTES = 64 * 1024;

    private final String description;
    private final String suffixes;

    Compression(String description, String suffixes) {
        this.description = description;
        this.suffixes = suffixes + " ";
    }

    /** For planning. If the name misleads, the count is slower and still right. */
    public static Compression suggestedBy(String name) {
        String suffix = name.substring(withoutSuffix(name).length()).toLowerCase(Locale.ROOT);
        for (Compression compression : values()) {
            if (!suffix.isEmpty() && !suffix.contains(" ") && compression.suffixes.contains(suffix + " ")) {
                return compression;
            }
        }
        return NONE;
    }

    /** The name that a file goes by once it is decompressed. */
    public static String withoutSuffix(String name) {
        return name.lastIndexOf('.') < 0 ? name : name.substring(0, name.lastIndexOf('.'));
    }

    /** A file's first bytes decide. Only Hadoop's own formats, which have no signature, go by the name. */
    public static Compression of(String name, byte[] head) {
        if (hasAt(head, 0, "\037\213\010")) {
            return GZIP;
        }
        if (hasAt(head, 0, "BZh") && (hasAt(head, 4, "1AY&SY") || hasAt(head, 4, "\027rE8P\220"))) {
            return BZIP2;
        }
        if (hasAt(head, 0, "\3757zXZ\0")) {
            return XZ;
        }
        if (hasAt(head, 0, "(\265/\375") || hasAt(head, 1, "*M\030")) {
            return ZSTD;
        }
        if (hasAt(head, 0, "\004\"M\030")) {
            return LZ4_FRAMED;
        }
        if (hasAt(head, 0, "\377\006\0\0sNaPpY")) {
            return SNAPPY_FRAMED;
        }
        Compression named = hasAt(head, 0, "\002!L\030") ? NONE : suggestedBy(name);
        return head.length > 0 && (named == SNAPPY || named == LZ4 || named == DEFLATE) ? named : NONE;
    }

    public boolean isSplittable() {
        return this == NONE || this == BZIP2;
    }

    /** For a splittable format. Reads from the file's current position; {@code limit} is where the next section starts. */
    public Content openSection(StoredFile stored, long limit) throws IOException {
        return this == NONE
                ? new PlainContent(stored, limit)
                : new Blame(stored.file(), description)
                        .opening(() -> new Bzip2Blocks(stored, stored.position() == 0, limit - stored.position()));
    }

    public Content open(TextFile file, Content compressed, WindowMemory.Window window) throws IOException {
        return new Blame(file, description).opening(() -> decompressor(compressed, window));
    }

    @SuppressWarnings("StatementSwitchToExpressionSwitch") // This is Java 8.
    private Content decompressor(Content compressed, WindowMemory.Window window)
            throws IOException, ReflectiveOperationException {
        switch (this) {
            case GZIP:
                return new GzipMembers(compressed, BUFFER_BYTES)::read;
            case BZIP2:
                return new Bzip2Blocks(buffered(compressed), true, Long.MAX_VALUE);
            case XZ:
                return new XZInputStream(buffered(compressed), window)::read;
            case ZSTD:
                return new ZstdFrames(buffered(compressed), window);
            case LZ4_FRAMED:
                return new Lz4Frames(buffered(compressed));
            case SNAPPY_FRAMED:
                return new SnappyFramedInputStream(buffered(compressed))::read;
            case SNAPPY:
                return new HadoopBlocks(buffered(compressed), new SnappyDecompressor());
            case LZ4:
                return new HadoopBlocks(buffered(compressed), new Lz4Decompressor());
            case DEFLATE:
                return new InflaterInputStream(buffered(compressed))::read;
            default:
                return compressed;
        }
    }

    public static InputStream buffered(Content content) throws IOException {
        return new UnsynchronizedBufferedInputStream.Builder()
                .setInputStream(new ContentStream(content))
                .setBufferSize(BUFFER_BYTES)
                .get();
    }
}
