package dev.bobbin.tasks.text.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.text.charset.Charsets;
import dev.bobbin.tasks.text.compression.Compression;
import dev.bobbin.tasks.text.compression.WindowMemory;
import dev.bobbin.tasks.text.read.Blame;
import dev.bobbin.tasks.text.read.Content;
import dev.bobbin.tasks.text.read.ContentStream;
import dev.bobbin.tasks.text.read.TextFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.jspecify.annotations.Nullable;

/** A zip inside another archive or a compression, where its directory cannot be reached before its members. */
public final class ZipStreamMembers implements Members {
    /** The library holds a member in memory if it is neither compressed nor preceded by its size. */
    private static final int LARGEST_UNSIZED = 16 << 20;
    /** More than the longest trailer of a member and a cut header, and less than the shortest directory. */
    private static final int END_BYTES = 24 + 30;

    private final TextFile archive;
    private final MemberNames names;
    private final boolean isEmpty;
    private final Blame blame;
    private final ZipArchiveInputStream zip;
    private final CRC32 checksum = new CRC32();
    private @Nullable ZipArchiveEntry entry;
    private boolean wasRead;
    private long allowance = Long.MAX_VALUE;

    public ZipStreamMembers(TextFile archive, byte[] head, Content content, MemberNames names) throws IOException {
        this.archive = archive;
        this.isEmpty = Charsets.hasAt(head, 0, "PK\005\006");
        this.names = names;
        this.blame = new Blame(archive, "zip");
        Content limited = (bytes, offset, length) -> {
            int count = content.read(bytes, offset, length);
            allowance -= Math.max(0, count);
            if (allowance < 0) {
                throw archive.unreadable(
                        "is a zip inside another file, with a member of more than " + (LARGEST_UNSIZED >> 20)
                                + " MiB that is stored without its size. Take the zip out, or zip it with deflate.",
                        null);
            }
            return count;
        };
        this.zip = new ZipArchiveInputStream(Compression.buffered(limited), ISO_8859_1.name(), true, true) {
            @Override
            protected InputStream createZstdInputStream(InputStream in) {
                // It would need a native library. No such member is opened.
                return in;
            }
        };
    }

    @Override
    public @Nullable String next() throws IOException {
        while (blame.of(this::advance)) {
            ZipArchiveEntry current = requireNonNull(entry);
            String name = current.getNameSource() == ZipArchiveEntry.NameSource.NAME
                    ? names.decode(current.getRawName())
                    : current.getName();
            String path = ZipRules.pathOf(name, archive, current.getLocalHeaderOffset() == 0);
            if (path != null) {
                return path;
            }
        }
        return null;
    }

    /** The library tests no checksum, and takes a cut between two members for the archive's end. */
    private boolean advance() throws IOException {
        ZipArchiveEntry last = entry;
        allowance = last != null && isUnsized(last) ? LARGEST_UNSIZED : Long.MAX_VALUE;
        entry = zip.getNextEntry();
        if (last != null && wasRead && last.getCrc() != checksum.getValue()) {
            throw ZipRules.wrongChecksum();
        }
        if (entry == null && !isWhole(last)) {
            throw new EOFException();
        }
        wasRead = false;
        return entry != null;
    }

    private boolean isWhole(@Nullable ZipArchiveEntry last) {
        return last == null
                ? isEmpty
                : zip.getBytesRead() > last.getDataOffset() + last.getCompressedSize() + END_BYTES;
    }

    @Override
    public Content open(TextFile member, WindowMemory.Window window) throws IOException {
        ZipArchiveEntry current = requireNonNull(entry);
        if (current.getGeneralPurposeBit().usesEncryption()) {
            throw ZipRules.encrypted(member);
        }
        if (!zip.canReadEntryData(current) || current.getMethod() > ZipMethod.BZIP2.getCode()) {
            throw ZipRules.unknownMethod(member, current.getMethod());
        }
        allowance = isUnsized(current) ? LARGEST_UNSIZED : Long.MAX_VALUE;
        checksum.reset();
        Content summed = ZipRules.summing(zip::read, checksum);
        return new ContentStream(blame.opening(() -> (bytes, offset, length) -> {
            int count = summed.read(bytes, offset, length);
            wasRead = count < 0;
            return count;
        }))::read;
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }

    private static boolean isUnsized(ZipArchiveEntry entry) {
        return entry.getMethod() == ZipArchiveEntry.STORED
                && entry.getGeneralPurposeBit().usesDataDescriptor();
    }
}
