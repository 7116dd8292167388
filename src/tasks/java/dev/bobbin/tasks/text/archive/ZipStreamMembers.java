package dev.bobbin.tasks.text.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.text.compression.Compression;
import dev.bobbin.tasks.text.compression.WindowMemory;
import dev.bobbin.tasks.text.read.Blame;
import dev.bobbin.tasks.text.read.Content;
import dev.bobbin.tasks.text.read.ContentStream;
import dev.bobbin.tasks.text.read.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.zip.CRC32;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.jspecify.annotations.Nullable;

/** A zip inside another archive or a compression, where its directory cannot be reached before its members. */
public final class ZipStreamMembers implements Members {
    /** The library holds a member in memory if it is neither compressed nor preceded by its size. */
    private static final int LARGEST_UNSIZED = 16 << 20;

    private static final int LONGEST_LINK = 1024;
    private static final int MOST_HELD_BYTES = 8 << 20;

    private final TextFile archive;
    private final MemberNames names;
    private final Blame blame;
    private final ZipArchiveInputStream zip;
    private final CRC32 checksum = new CRC32();
    private final PassingDirectory directory = new PassingDirectory();
    /** A link looks like a short member of one line, so those wait until the directory has told them apart. */
    private final Deque<Held> held = new ArrayDeque<>();

    private long heldBytes;
    private long entries;
    private @Nullable ZipArchiveEntry entry;
    private byte[] start = new byte[0];
    private boolean wasRead;
    private boolean ended;
    private long allowance = Long.MAX_VALUE;

    public ZipStreamMembers(TextFile archive, Content content, MemberNames names) throws IOException {
        this.archive = archive;
        this.names = names;
        this.blame = new Blame(archive, "zip");
        Content watched = (bytes, offset, length) -> {
            int count = content.read(bytes, offset, length);
            directory.watch(bytes, offset, offset + count);
            allowance -= Math.max(0, count);
            if (allowance < 0) {
                throw archive.unreadable(
                        "is a zip inside another file, with a member of more than " + (LARGEST_UNSIZED >> 20)
                                + " MiB that is stored without its size. Take the zip out, or zip it with deflate.",
                        null);
            }
            return count;
        };
        this.zip = new ZipArchiveInputStream(Compression.buffered(watched), ISO_8859_1.name(), true, true) {
            @Override
            protected InputStream createZstdInputStream(InputStream in) {
                // It would need a native library. No such member is opened.
                return in;
            }
        };
    }

    @Override
    public @Nullable String next() throws IOException {
        while (!ended && blame.of(this::advance)) {
            ZipArchiveEntry current = requireNonNull(entry);
            String name = current.getNameSource() == ZipArchiveEntry.NameSource.NAME
                    ? names.decode(current.getRawName())
                    : current.getName();
            String path = ZipRules.pathOf(name, archive, entries == 1);
            if (path != null && !(canRead(current) && holdBack(path, current))) {
                return path;
            }
        }
        for (Held member = held.poll(); member != null; member = held.poll()) {
            if (!directory.isLink(member.key)) {
                start = member.content;
                return member.path;
            }
        }
        return null;
    }

    @Override
    public Content open(TextFile member, WindowMemory.Window window) throws IOException {
        if (entry != null && !canRead(entry)) {
            throw entry.getGeneralPurposeBit().usesEncryption()
                    ? ZipRules.encrypted(member)
                    : ZipRules.unknownMethod(member, entry.getMethod());
        }
        return ended
                ? new ByteArrayInputStream(start)::read
                : Content.joined(start, new ContentStream(this::read)::read);
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }

    /** The library tests no checksum, and takes a cut between two members for the archive's end. */
    private boolean advance() throws IOException {
        ZipArchiveEntry last = entry;
        allowance = Long.MAX_VALUE;
        entry = zip.getNextEntry();
        if (last != null && wasRead && last.getCrc() != checksum.getValue()) {
            throw ZipRules.wrongChecksum();
        }
        ended = entry == null;
        if (ended && !directory.lists(entries)) {
            throw new ZipException("the directory at its end is missing, or lists other members");
        }
        entries++;
        wasRead = false;
        checksum.reset();
        return !ended;
    }

    private boolean canRead(ZipArchiveEntry member) {
        return zip.canReadEntryData(member) && member.getMethod() <= ZipMethod.BZIP2.getCode();
    }

    /** Reads the member's start, and returns whether that is all of it and is kept for later. */
    private boolean holdBack(String path, ZipArchiveEntry member) throws IOException {
        if (member.getMethod() == ZipArchiveEntry.STORED
                && member.getGeneralPurposeBit().usesDataDescriptor()) {
            allowance = LARGEST_UNSIZED;
        }
        Content content = this::read;
        start = content.head(LONGEST_LINK);
        if (!wasRead || heldBytes > MOST_HELD_BYTES || new String(start, ISO_8859_1).contains("\n")) {
            return false;
        }
        heldBytes += 128 + start.length + 2L * path.length();
        return held.add(new Held(path, start, PassingDirectory.keyOf(member.getRawName(), checksum.getValue())));
    }

    private int read(byte[] bytes, int offset, int length) throws IOException {
        int count = wasRead ? -1 : blame.of(() -> zip.read(bytes, offset, length));
        checksum.update(bytes, offset, Math.max(0, count));
        wasRead = count < 0;
        return count;
    }

    private static final class Held {
        private final String path;
        private final byte[] content;
        private final long key;

        Held(String path, byte[] content, long key) {
            this.path = path;
            this.content = content;
            this.key = key;
        }
    }
}
