package dev.bobbin.tasks.ingest;

import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.protocol.AfterCopy;
import dev.bobbin.tasks.protocol.Copy;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestOrder;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.Path;

/** One task's temporary files, hidden in the output so that a rename publishes them. */
final class Drafts implements Closeable {
    private static final long LARGE_FILE = 1 << 20;

    final Mirror mirror;
    final Path folder;
    private final boolean durable;
    private final Optional<Mirror> forLargeFiles;

    Drafts(Mirror mirror, IngestOrder order, Share share, String taskAttempt) throws IOException {
        this.mirror = mirror;
        this.folder = new Path(new Path(order.scratch), taskAttempt);
        // The copy is about to be the only one.
        this.durable = order.afterCopy == AfterCopy.DELETE;
        mirror.makeFolder(folder);
        this.forLargeFiles = share.files.stream().anyMatch(Drafts::isLarge) ? mirror.forLargeFiles() : Optional.empty();
    }

    private static boolean isLarge(IngestFile file) {
        return file.size() >= LARGE_FILE;
    }

    /** The whole file, once its parts are joined. */
    Path of(IngestFile file) {
        return of(file, 0);
    }

    Path of(IngestFile file, int part) {
        return new Path(folder, Digests.fileName(file.name()) + "." + part);
    }

    OutputStream create(IngestFile file, int part) throws IOException {
        Mirror writer = isLarge(file) ? forLargeFiles.orElse(mirror) : mirror;
        return writer.create(of(file, part), durable);
    }

    void join(IngestFile file, int parts) throws IOException {
        if (parts > 1) {
            Path[] rest =
                    IntStream.range(1, parts).mapToObj(part -> of(file, part)).toArray(Path[]::new);
            mirror.fileSystem().concat(of(file), rest);
        }
    }

    /** Whether the staged file has the bytes of the earlier copy that has its size and time. */
    boolean repeatsItsCopy(IngestFile file) throws IOException {
        if (!file.copy().isPresent()) {
            return false;
        }
        Copy copy = file.copy().get();
        try (InputStream staged = mirror.fileSystem().open(of(file));
                InputStream earlier = mirror.fileSystem().open(mirror.resolve(copy.target))) {
            return IOUtils.contentEquals(staged, earlier) && mirror.holds(copy);
        } catch (FileNotFoundException e) {
            return false;
        }
    }

    /** A task that is stopped inside the service may still finish a file after the service has cleared up. */
    void abandon(Exception cause) {
        // An interrupted thread could not call the file system.
        boolean interrupted = Thread.interrupted();
        try {
            mirror.fileSystem().delete(folder, true);
        } catch (IOException e) {
            cause.addSuppressed(e);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    void discard(IngestFile file, int parts) throws IOException {
        for (int part = 0; part < parts; part++) {
            mirror.fileSystem().delete(of(file, part), false);
        }
    }

    @Override
    public void close() {
        forLargeFiles.ifPresent(own -> IOUtils.closeQuietly(own.fileSystem()));
    }
}
