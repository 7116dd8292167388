package dev.bobbin.cluster.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import java.net.URI;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Hidden folders that an attempt uses outside its own folder. Each is noted there first, so that none is forgotten. */
public final class Scratch {
    private static final String NOTES = "scratch";

    private Scratch() {}

    public static Path reserve(AttemptFolder folder, Path parent) throws IOException {
        // One note for each parent, so that a crash cannot leave a half-written list.
        String note =
                NOTES + "/" + UUID.nameUUIDFromBytes(parent.toUri().toString().getBytes(UTF_8));
        folder.write(note, (parent.toUri() + "\n").getBytes(UTF_8));
        return in(parent, folder);
    }

    public static void deleteAll(AttemptFolder folder, Configuration conf) throws IOException {
        for (String note : folder.list(NOTES)) {
            String parent = new String(folder.readSmall(note), UTF_8);
            if (parent.endsWith("\n")) {
                Path scratch = in(new Path(URI.create(parent.strip())), folder);
                scratch.getFileSystem(conf).delete(scratch, true);
            }
        }
    }

    private static Path in(Path parent, AttemptFolder folder) {
        return new Path(parent, "_bobbin-" + folder.path().getName());
    }
}
