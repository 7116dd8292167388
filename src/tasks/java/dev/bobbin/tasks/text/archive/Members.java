package dev.bobbin.tasks.text.archive;

import dev.bobbin.tasks.text.compression.WindowMemory;
import dev.bobbin.tasks.text.read.Content;
import dev.bobbin.tasks.text.read.TextFile;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The regular files of an archive, one after another. Folders, symbolic links and devices are passed over. */
public interface Members extends Closeable {
    /** Moves to the next member and returns its path, or null after the last. Throws if the archive is damaged. */
    @Nullable
    String next() throws IOException;

    /** If the current member is a hard link, the path of the earlier member that has its bytes. */
    default @Nullable String linkedTo() throws IOException {
        return null;
    }

    /** The bytes of the current member, which faults that are its alone name as {@code member}. */
    Content open(TextFile member, WindowMemory.Window window) throws IOException;
}
