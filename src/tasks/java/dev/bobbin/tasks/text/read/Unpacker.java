package dev.bobbin.tasks.text.read;

import dev.bobbin.tasks.names.Selection;
import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tasks.text.archive.ArchiveFormat;
import dev.bobbin.tasks.text.archive.MemberNames;
import dev.bobbin.tasks.text.archive.Members;
import dev.bobbin.tasks.text.archive.TarMembers;
import dev.bobbin.tasks.text.archive.ZipFileMembers;
import dev.bobbin.tasks.text.archive.ZipStreamMembers;
import dev.bobbin.tasks.text.compression.Compression;
import dev.bobbin.tasks.text.compression.WindowMemory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Peels compressions and archives off a section until it reaches text, as streams. A file that cannot be read is noted
 * and passed over, so that the job can name all such files when it fails. One thread uses it at a time.
 */
public final class Unpacker {
    /** Each archive and each compression is one, so a tar.gz is two. */
    private static final int MOST_LAYERS = 10;

    private final TextReader text;
    private final List<String> preferredCharsets;
    private final Selection selection;
    private final WindowMemory windows;
    private final InputFindings findings;

    /** {@code declared} is null to detect charsets, among which the preferred ones win where the evidence is even. */
    public Unpacker(
            @Nullable Charset declared,
            List<String> preferredCharsets,
            Selection selection,
            WindowMemory windows,
            FileSink sink,
            InputFindings findings) {
        this.text = new TextReader(declared, preferredCharsets, sink);
        this.preferredCharsets = preferredCharsets;
        this.selection = selection;
        this.windows = windows;
        this.findings = findings;
    }

    public void read(OpenSection open) throws IOException {
        try {
            readOrThrow(open);
        } catch (TaskException e) {
            findings.addUnreadable(open.section().file(), e);
        }
    }

    private void readOrThrow(OpenSection open) throws IOException {
        TextReport report = new TextReport(open.section().file());
        StoredFile stored = open.stored();
        TextFile file = open.section().file();
        if (open.head().length == 0 && ArchiveFormat.suggestedBy(file.name()) != ArchiveFormat.NONE) {
            throw file.unreadable(
                    "is an archive of no bytes, as a failed copy leaves. Copy it again, or exclude it.", null);
        }
        try {
            boolean isText = readSection(open.section(), stored, open.head(), report);
            report.reached(stored.position());
            findings.addFile(report, isText);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Returns false if the file is not itself counted, because it is an archive or was only wanted as one. */
    private boolean readSection(Section section, StoredFile stored, byte[] storedHead, TextReport report)
            throws IOException {
        TextFile file = section.file();
        Compression compression = Compression.of(file.name(), storedHead);
        if (compression.isSplittable()) {
            byte[] head = storedHead;
            if (compression != Compression.NONE) {
                stored.seek(0);
                head = compression.openSection(stored, Long.MAX_VALUE).head(StoredFile.HEAD_BYTES);
            }
            ArchiveFormat format = ArchiveFormat.of(file.name(), head);
            if (format == ArchiveFormat.ZIP && compression == Compression.NONE) {
                readMembers(file, new ZipFileMembers(stored, section, namesIn(file)), 1);
                return false;
            }
            boolean compressedTwice = compression != Compression.NONE
                    && Compression.of(Compression.withoutSuffix(file.name()), head) != Compression.NONE;
            if (format == ArchiveFormat.NONE && !compressedTwice && selection.takesFile(file.globbedPath())) {
                text.readSection(section, stored, compression, head, report);
                return true;
            }
        }
        if (section.start() > 0) {
            // The first section reads all of it, and says what it is.
            return true;
        }
        stored.seek(0);
        return readStream(file, file.name(), stored::read, 0, report);
    }

    /** {@code name} is the file's, less the suffixes of the compressions that are already off. */
    private boolean readStream(TextFile file, String name, Content rest, int layers, TextReport report)
            throws IOException {
        byte[] head = rest.head(StoredFile.HEAD_BYTES);
        Content content = Content.joined(head, head.length < StoredFile.HEAD_BYTES ? Content.EMPTY : rest);
        Compression compression = Compression.of(name, head);
        ArchiveFormat format = ArchiveFormat.of(file.name(), head);
        if (compression == Compression.NONE && format == ArchiveFormat.NONE) {
            boolean selected = selection.takesFile(file.globbedPath());
            if (selected) {
                text.readWhole(file, head, content, report);
            }
            return selected;
        }
        if (layers == MOST_LAYERS) {
            throw file.unreadable(
                    "lies under more than " + MOST_LAYERS
                            + " layers of archives and compression. Unpack the outer ones.",
                    null);
        }
        if (compression != Compression.NONE) {
            try (WindowMemory.Window window = windows.newWindow()) {
                Content inner = compression.open(file, content, window);
                return readStream(file, Compression.withoutSuffix(name), inner, layers + 1, report);
            }
        }
        readMembers(
                file,
                format == ArchiveFormat.TAR
                        ? new TarMembers(file, content, namesIn(file))
                        : new ZipStreamMembers(file, content, namesIn(file)),
                layers + 1);
        content.drain();
        return false;
    }

    private void readMembers(TextFile archive, Members opened, int layers) throws IOException {
        try (Members members = opened) {
            for (String path = members.next(); path != null; path = members.next()) {
                TextFile member = archive.member(path);
                String globbed = member.globbedPath();
                if (!ArchiveFormat.isWanted(globbed, selection) || selection.looksHidden(globbed, path)) {
                    continue;
                }
                String linked = members.linkedTo();
                if (selection.looksUnfinished(globbed, path)) {
                    findings.addUnfinished(member);
                } else if (linked != null) {
                    checkIsCounted(member, archive.member(linked), linked);
                } else {
                    readMember(member, members, layers);
                }
            }
        }
    }

    /** A stream cannot go back for the bytes, which an archive holds only under a file's first name. */
    private void checkIsCounted(TextFile link, TextFile original, String path) throws TaskException {
        String globbed = original.globbedPath();
        if (!ArchiveFormat.isWanted(globbed, selection)
                || selection.looksHidden(globbed, path)
                || selection.looksUnfinished(globbed, path)) {
            findings.addUnreadable(
                    link,
                    link.unreadable(
                            "is a hard link to " + path
                                    + ", which is left out. Select that member too, or exclude this one.",
                            null));
        }
    }

    private void readMember(TextFile member, Members members, int layers) throws IOException {
        TextReport report = new TextReport(member);
        try (WindowMemory.Window window = windows.newWindow()) {
            Content content = members.open(member, window);
            Content measured = (bytes, offset, length) -> {
                int count = content.read(bytes, offset, length);
                report.setSize(report.size() + Math.max(0, count));
                return count;
            };
            if (readStream(member, member.name(), measured, layers, report)) {
                measured.drain();
                findings.addMember(report);
            }
        } catch (TaskException e) {
            findings.addUnreadable(member, e);
        }
    }

    private MemberNames namesIn(TextFile archive) {
        return new MemberNames(archive, preferredCharsets);
    }
}
