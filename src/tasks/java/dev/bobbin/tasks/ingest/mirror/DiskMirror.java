package dev.bobbin.tasks.ingest.mirror;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** An output folder on the service's disk, where Hadoop's own rename may copy, and links may lead anywhere. */
final class DiskMirror extends Mirror {
    DiskMirror(FileSystem fs, Path root) {
        super(fs, root);
    }

    @Override
    void checkInside(Path folder) throws IOException {
        for (Path inner = folder; inner.depth() > root.depth(); inner = inner.getParent()) {
            if (Files.isSymbolicLink(onDisk(inner))) {
                throw new AccessControlException(inner + " is a symbolic link, which ingest does not write through.");
            }
        }
    }

    @Override
    public OutputStream create(Path file, boolean durable) throws IOException {
        return new FileOutputStream(onDisk(file).toFile()) {
            @Override
            public void close() throws IOException {
                try {
                    if (durable && getFD().valid()) {
                        getFD().sync();
                    }
                } finally {
                    super.close();
                }
            }
        };
    }

    @Override
    public boolean place(Path temporary, Path target) throws IOException {
        try {
            // The JDK looks for the target, then renames. Every job that writes to this disk runs in this JVM.
            synchronized (DiskMirror.class) {
                Files.move(onDisk(temporary), onDisk(target));
            }
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        }
    }

    @Override
    public void replace(Path temporary, Path target) throws IOException {
        Files.move(onDisk(temporary), onDisk(target), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public boolean renamesAtomically() {
        return true;
    }

    private static java.nio.file.Path onDisk(Path path) {
        return Paths.get(path.toUri().getPath());
    }
}
