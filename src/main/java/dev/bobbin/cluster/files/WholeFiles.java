package dev.bobbin.cluster.files;

import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Files that nodes download: each appears whole, and is never replaced, since nodes refuse one whose time has changed. */
public final class WholeFiles {
    /** Writes a file's content. Throwing leaves no file. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private WholeFiles() {}

    public static void createIfMissing(FileSystem fs, Path file, Content content) throws IOException {
        if (fs.exists(file)) {
            return;
        }
        Path partial = new Path(file.getParent(), "." + UUID.randomUUID());
        try {
            try (OutputStream out = fs.create(partial)) {
                content.writeTo(out);
            }
            if (!fs.rename(partial, file) && !fs.exists(file)) {
                throw new IOException("Could not rename " + partial + " to " + file);
            }
        } finally {
            fs.delete(partial, false);
        }
    }
}
