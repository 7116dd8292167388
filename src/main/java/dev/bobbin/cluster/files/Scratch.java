package dev.bobbin.cluster.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Hidden folders that an attempt uses outside its own folder. Each is noted there first, so that none is forgotten. */
public final class Scratch {
    /** The entry of an attempt's folder that lists them. */
    public static final String NOTES = "scratch";

    private Scratch() {}

    public static Path reserve(AttemptFolder folder, Path parent) throws IOException {
        // One note for each parent, so that a crash cannot leave a half-written list.
        String note =
                NOTES + "/" + UUID.nameUUIDFromBytes(parent.toUri().toString().getBytes(UTF_8));
        folder.write(note, (parent.toUri() + "\n").getBytes(UTF_8));
        return in(parent, folder);
    }

    /** The folders that an attempt has reserved, whether or not they exist. */
    public static List<Path> all(AttemptFolder folder) throws IOException {
        List<Path> scratches = new ArrayList<>();
        for (String note : folder.list(NOTES)) {
            String parent = new String(folder.readSmall(note), UTF_8);
            if (parent.endsWith("\n")) {
                scratches.add(in(new Path(URI.create(parent.strip())), folder));
            }
        }
        return scratches;
    }

    public static void deleteAll(AttemptFolder folder, Configuration conf) throws IOException {
        for (Path scratch : all(folder)) {
            delete(scratch.getFileSystem(conf), scratch);
        }
    }

    /** Deletes a file or a whole folder, if it exists. Hadoop's own call may report a refusal only by its result. */
    public static void delete(FileSystem fs, Path path) throws IOException {
        if (!fs.delete(path, true) && fs.exists(path)) {
            throw new IOException("Could not delete " + path);
        }
    }

    public static String nameFor(String attemptFolderName) {
        return "_bobbin-" + attemptFolderName;
    }

    private static Path in(Path parent, AttemptFolder folder) {
        return new Path(parent, nameFor(folder.path().getName()));
    }
}
