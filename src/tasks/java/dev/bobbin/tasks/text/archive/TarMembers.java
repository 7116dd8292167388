package dev.bobbin.tasks.text.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bobbin.tasks.text.compression.Compression;
import dev.bobbin.tasks.text.compression.WindowMemory;
import dev.bobbin.tasks.text.read.Blame;
import dev.bobbin.tasks.text.read.Content;
import dev.bobbin.tasks.text.read.ContentStream;
import dev.bobbin.tasks.text.read.TextFile;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarUtils;
import org.jspecify.annotations.Nullable;

/** A tar archive, or several that were joined with {@code cat}. */
public final class TarMembers implements Members {
    private static final int RECORD_BYTES = 512;

    private final Blame blame;
    private final MemberNames names;
    private final StrictTar tar;

    public TarMembers(TextFile archive, Content content, MemberNames names) throws IOException {
        this.blame = new Blame(archive, "tar");
        this.names = names;
        this.tar = new StrictTar(Compression.buffered(content));
    }

    static boolean startsWithHeader(byte[] bytes) {
        try {
            return bytes.length >= RECORD_BYTES && TarUtils.verifyCheckSum(Arrays.copyOf(bytes, RECORD_BYTES));
        } catch (IllegalArgumentException notOctal) {
            return false;
        }
    }

    @Override
    public @Nullable String next() throws IOException {
        return blame.<Optional<String>>of(this::nextFile).orElse(null);
    }

    private Optional<String> nextFile() throws IOException {
        for (TarArchiveEntry entry = tar.nextMember(); entry != null; entry = tar.nextMember()) {
            if (entry.getLinkFlag() == 'M') {
                throw new IOException("it is one volume of several");
            }
            if ("01S7\0".indexOf(entry.getLinkFlag()) >= 0 && !entry.isDirectory()) {
                String name = entry.getName();
                boolean raw = !tar.hasPaxPath(name);
                return Optional.of(MemberNames.path(raw ? names.decode(name.getBytes(ISO_8859_1)) : name));
            }
        }
        return Optional.empty();
    }

    @Override
    public @Nullable String linkedTo() throws IOException {
        TarArchiveEntry entry = tar.getCurrentEntry();
        if (!entry.isLink()) {
            return null;
        }
        String name = entry.getLinkName();
        boolean raw = !tar.afterPaxHeader && ISO_8859_1.newEncoder().canEncode(name);
        return MemberNames.path(raw ? names.decode(name.getBytes(ISO_8859_1)) : name);
    }

    /** No later member can be found once one is damaged, so its faults pass as those of an outer layer do. */
    @Override
    public Content open(TextFile member, WindowMemory.Window window) throws IOException {
        return new ContentStream(blame.opening(() -> tar::read))::read;
    }

    @Override
    public void close() {}

    /** The library takes a cut or a zeroed header for the archive's end, and tests no header's checksum. */
    private static final class StrictTar extends TarArchiveInputStream {
        private static final int SIZE = 124;
        private static final int TYPE = 156;
        /** Names and attributes are held in memory. */
        private static final int LARGEST_ATTRIBUTES = 8 << 20;

        private String nameInHeader = "";
        private boolean afterPaxHeader;
        private boolean sparseMapGoesOn;

        StrictTar(InputStream in) {
            super(in, ISO_8859_1.name());
        }

        @Nullable
        TarArchiveEntry nextMember() throws IOException {
            afterPaxHeader = false;
            return getNextEntry();
        }

        /** Such a name is UTF-8, and already decoded. Any other has one character for each of its bytes. */
        boolean hasPaxPath(String name) {
            return afterPaxHeader && !name.endsWith(nameInHeader);
        }

        @Override
        protected byte @Nullable [] readRecord() throws IOException {
            byte[] record = super.readRecord();
            if (sparseMapGoesOn && record != null) {
                sparseMapGoesOn = record[504] != 0;
                return record;
            }
            boolean ended = false;
            for (; record != null && isEOFRecord(record); record = super.readRecord()) {
                ended = true;
            }
            if (record == null && !ended) {
                throw new EOFException();
            }
            if (record != null) {
                check(record);
            }
            return record;
        }

        private void check(byte[] header) throws IOException {
            if (!startsWithHeader(header)) {
                throw new IOException("a member's header is damaged");
            }
            if ("xXgLK".indexOf(header[TYPE]) >= 0
                    && TarUtils.parseOctalOrBinary(header, SIZE, 12) > LARGEST_ATTRIBUTES) {
                throw new IOException(
                        "a member's name and attributes take more than " + (LARGEST_ATTRIBUTES >> 20) + " MiB");
            }
            afterPaxHeader |= header[TYPE] == 'x';
            nameInHeader = new String(header, 0, 100, ISO_8859_1).split("\0", 2)[0];
            sparseMapGoesOn = header[TYPE] == 'S' && header[482] != 0;
        }
    }
}
