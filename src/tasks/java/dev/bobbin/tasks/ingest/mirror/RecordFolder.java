package dev.bobbin.tasks.ingest.mirror;

import dev.bobbin.tasks.protocol.TaskException;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.zip.ZipException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * A folder of files of records, which never change. Whoever replaces some of them adds the new file before deleting the
 * old, so that any number of jobs can read and write at once without a lock.
 */
final class RecordFolder {
    final Mirror mirror;
    final Path path;

    RecordFolder(Mirror mirror, Path path) {
        this.mirror = mirror;
        this.path = path;
    }

    /** The file appears whole or not at all. */
    Path add(Path scratch, String name, Records.Content records) throws IOException {
        Path temporary = new Path(scratch, UUID.randomUUID().toString());
        Path added = new Path(path, name);
        Records.write(mirror.create(temporary, true), records);
        mirror.makeFolder(path);
        mirror.place(temporary, added);
        return added;
    }

    List<FileStatus> files() throws IOException {
        List<FileStatus> files = new ArrayList<>();
        mirror.list(path, entry -> {
            if (entry.isFile()) {
                files.add(entry);
            }
        });
        return files;
    }

    /** Visits the files that are not yet in {@code seen} and adds them to it, until a listing shows no more. */
    void visitNew(Set<Path> seen, Mirror.Visitor visitor) throws IOException {
        for (boolean foundMore = true; foundMore; ) {
            foundMore = false;
            for (FileStatus file : files()) {
                if (seen.add(file.getPath())) {
                    foundMore = true;
                    visitor.visit(file);
                }
            }
        }
    }

    void read(Path file, Records.Reader reader) throws IOException {
        try {
            Records.read(mirror.fileSystem().open(file), reader);
        } catch (IOException e) {
            // If it is gone, the next listing has the file that replaced it.
            if (mirror.status(file).isPresent()) {
                throw e instanceof ZipException || e instanceof EOFException ? damaged(file, e) : e;
            }
        }
    }

    private TaskException damaged(Path file, IOException cause) {
        return new TaskException(
                "INPUT_UNREADABLE",
                "Cannot read the record of earlier copies in " + file + ": " + cause + ". Restore it, or move "
                        + mirror.root + " away and start a new output.",
                cause);
    }
}
