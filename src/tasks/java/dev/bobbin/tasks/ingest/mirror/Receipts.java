package dev.bobbin.tasks.ingest.mirror;

import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.TaskException;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.zip.ZipException;
import org.apache.hadoop.fs.Path;

/**
 * All receipts of an output folder, in files that never change. Whoever replaces some of them adds the new file before
 * deleting the old, so that any number of jobs can read and write at once without a lock.
 */
public final class Receipts {
    /** May be shown a receipt twice. */
    public interface Visitor {
        void visit(Receipt receipt) throws IOException;
    }

    private final Mirror mirror;
    private final Path folder;

    public Receipts(Mirror mirror) {
        this.mirror = mirror;
        this.folder = new Path(mirror.ownFolder(), "receipts");
    }

    /** Adds a file of receipts, whole or not at all. */
    public Path add(Path scratch, Records.Content receipts) throws IOException {
        String name = UUID.randomUUID().toString();
        Path temporary = new Path(scratch, name);
        Path added = new Path(folder, name);
        Records.write(mirror.create(temporary, true), receipts);
        mirror.makeFolder(folder);
        mirror.place(temporary, added);
        return added;
    }

    public List<Path> files() throws IOException {
        List<Path> files = new ArrayList<>();
        mirror.list(folder, file -> files.add(file.getPath()));
        return files;
    }

    /** Visits at least every receipt that counted when the call began, and returns the files that it read. */
    public Set<Path> scan(Visitor visitor) throws IOException {
        Set<Path> seen = new HashSet<>();
        for (boolean foundMore = true; foundMore; ) {
            foundMore = false;
            for (Path file : files()) {
                if (seen.add(file)) {
                    foundMore = true;
                    read(file, visitor);
                }
            }
        }
        return seen;
    }

    private void read(Path file, Visitor visitor) throws IOException {
        try {
            Records.read(mirror.fileSystem().open(file), in -> visitor.visit(Receipt.read(in)));
        } catch (IOException e) {
            // If it is gone, the next listing has the file that replaced it.
            if (mirror.status(file).isPresent()) {
                throw e instanceof ZipException || e instanceof EOFException ? damaged(file, e) : e;
            }
        }
    }

    private static TaskException damaged(Path file, IOException cause) {
        return new TaskException(
                "INPUT_UNREADABLE",
                "Cannot read the record of earlier copies in " + file + ": " + cause
                        + ". Restore it, or delete it and run once with overwrite.",
                cause);
    }

    /** The files, by name, that these jobs put into the output and that are still there. */
    public Map<String, IngestFile> landedBy(Set<String> runs, Predicate<String> wanted) throws IOException {
        Map<String, IngestFile> landed = new HashMap<>();
        scan(receipt -> {
            String name = receipt.file.name();
            if (runs.contains(receipt.run) && wanted.test(name) && !landed.containsKey(name)) {
                mirror.status(mirror.target(name))
                        .filter(copy -> receipt.describes(copy.getLen(), copy.getModificationTime()))
                        .ifPresent(copy -> landed.put(name, receipt.file.as(IngestFile.Outcome.COPIED)));
            }
        });
        return landed;
    }
}
