package dev.bobbin.tasks.text.archive;

import static dev.bobbin.tasks.text.charset.Charsets.hasAt;

import dev.bobbin.tasks.names.Selection;
import dev.bobbin.tasks.text.compression.Compression;
import java.util.Arrays;
import java.util.Locale;

/** The archives whose members are counted as files. */
public enum ArchiveFormat {
    NONE,
    ZIP,
    TAR;

    /** For planning, and for globs, which treat an archive as a folder. */
    public static ArchiveFormat suggestedBy(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        String inner = Compression.suggestedBy(lower) == Compression.NONE ? lower : Compression.withoutSuffix(lower);
        // As in .tgz and .txz.
        if (inner.endsWith(".tar") || lower.startsWith(".t", inner.length())) {
            return TAR;
        }
        return inner.endsWith(".zip") ? ZIP : NONE;
    }

    /** Whether the file, or else some member of it, may be selected. */
    public static boolean isWanted(String path, Selection selection) {
        return selection.takesFile(path) || (suggestedBy(path) != NONE && selection.entersFolder(path));
    }

    /** A file's first bytes decide, after decompression. Only an empty tar, which is all zeros, goes by the name. */
    public static ArchiveFormat of(String name, byte[] head) {
        if (hasAt(head, 0, "PK\003\004") || hasAt(head, 0, "PK\005\006") || hasAt(head, 0, "PK\007\010")) {
            return ZIP;
        }
        boolean empty = head.length > 0
                && head[0] == 0
                && suggestedBy(name) == TAR
                && Arrays.equals(head, new byte[head.length]);
        if (empty || hasAt(head, 257, "ustar\0") || hasAt(head, 257, "ustar  \0")) {
            return TAR;
        }
        // The oldest format has no signature, but its checksum is followed by a zero.
        return (hasAt(head, 154, "\0 ") || hasAt(head, 154, " \0")) && TarMembers.startsWithHeader(head) ? TAR : NONE;
    }
}
