package dev.bobbin.tasks.text.compression;

import static dev.bobbin.tasks.text.charset.Charsets.hasAt;

import dev.bobbin.tasks.text.read.Content;
import dev.bobbin.tasks.text.read.PlainContent;
import dev.bobbin.tasks.text.read.StoredFile;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.snappy.SnappyFramedInputStream;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.zip.InflaterInputStream;

/** The ways that an input can be compressed. None needs Hadoop's native library. */
public enum Compression {
    NONE("plain", "", PlainContent::new),
    GZIP("gzip", ".gz", (stored, limit) -> new GzipMembers(stored, Compression.BUFFER_BYTES)::read),
    BZIP2("bzip2", ".bz2", Bzip2Blocks::new),
    ZSTD(
            "zstd (with a window of at most 8 MiB, so without --long or --ultra)",
            ".zst",
            (stored, limit) -> new ZstdInputStream(new ZstdFrames(buffered(stored)))::read),
    SNAPPY_FRAMED("framed snappy", ".sz", (stored, limit) -> new SnappyFramedInputStream(stored)::read),
    SNAPPY("Hadoop's snappy format", ".snappy", (stored, limit) -> new HadoopBlocks(stored, new SnappyDecompressor())),
    LZ4("Hadoop's lz4 format", ".lz4", (stored, limit) -> new HadoopBlocks(stored, new Lz4Decompressor())),
    DEFLATE("Hadoop's deflate format", ".deflate", (stored, limit) -> new InflaterInputStream(buffered(stored))::read);

    private static final int BUFFER_BYTES = 64 * 1024;

    private interface Opener {
        Content open(StoredFile stored, long limit) throws IOException;
    }

    private final String description;
    private final String suffix;

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
    private final Opener opener;

    Compression(String description, String suffix, Opener opener) {
        this.description = description;
        this.suffix = suffix;
        this.opener = opener;
    }

    /** For planning. If the name misleads, the count is slower and still right. */
    public static Compression suggestedBy(String name) {
        for (Compression compression : values()) {
            if (compression != NONE && name.toLowerCase(Locale.ROOT).endsWith(compression.suffix)) {
                return compression;
            }
        }
        return NONE;
    }

    /** A file's first bytes decide. Only Hadoop's own formats, which have no signature, go by the name. */
    public static Compression of(String name, byte[] head) {
        if (hasAt(head, 0, "\037\213\010")) {
            return GZIP;
        }
        if (hasAt(head, 0, "BZh") && (hasAt(head, 4, "1AY&SY") || hasAt(head, 4, "\027rE8P\220"))) {
            return BZIP2;
        }
        if (hasAt(head, 0, "(\265/\375") || hasAt(head, 1, "*M\030")) {
            return ZSTD;
        }
        if (hasAt(head, 0, "\377\006\0\0sNaPpY")) {
            return SNAPPY_FRAMED;
        }
        Compression named = suggestedBy(name);
        return head.length > 0 && (named == SNAPPY || named == LZ4 || named == DEFLATE) ? named : NONE;
    }

    public boolean isSplittable() {
        return this == NONE || this == BZIP2;
    }

    /** Reads from the file's current position; {@code limit} is where the next section starts. */
    public Content open(StoredFile stored, long limit) throws IOException {
        if (this == NONE) {
            return opener.open(stored, limit);
        }
        Content content = blamingTheFile(stored, () -> opener.open(stored, limit));
        return new Content() {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return blamingTheFile(stored, () -> content.read(bytes, offset, length));
            }

            @Override
            public boolean pastEnd() {
                return content.pastEnd();
            }
        };
    }

    private static BufferedInputStream buffered(StoredFile stored) {
        return new BufferedInputStream(stored, BUFFER_BYTES);
    }

    /** Faults of the storage are unchecked, and pass: another attempt may not meet them. */
    private <T> T blamingTheFile(StoredFile stored, Callable<T> step) throws IOException {
        try {
            return step.call();
        } catch (UncheckedIOException e) {
            throw e;
        } catch (Exception e) {
            throw stored.file()
                    .unreadable(
                            "cannot be read as " + description + ": " + problem(e)
                                    + ". If it is cut short or damaged, replace it or leave it out; otherwise compress it with gzip.",
                            e);
        }
    }

    private static String problem(Exception e) {
        return e.getMessage() == null ? "it ends too soon" : e.getMessage();
    }
}
