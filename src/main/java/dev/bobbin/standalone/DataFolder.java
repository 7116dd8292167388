package dev.bobbin.standalone;

import dev.bobbin.model.Texts;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;

/** The folder in which a standalone service keeps its state, locked for as long as it is open. */
final class DataFolder implements AutoCloseable {
    private static final String FORMAT = "1";

    private final Path root;
    private final FileChannel lock;

    DataFolder(Path folder) throws IOException {
        if (folder.toAbsolutePath().toString().contains(",")) {
            throw new IOException(folder.toAbsolutePath()
                    + " has a comma, which Kafka and Hadoop read as two folders. Give --data-dir a path without one.");
        }
        root = Files.createDirectories(folder).toRealPath();
        Path marker = root.resolve("FORMAT");
        if (!Files.exists(marker)) {
            try (Stream<Path> present = Files.list(root)) {
                if (present.anyMatch(entry -> !entry.endsWith("lost+found"))) {
                    throw new IOException(root + " holds other files. Give --data-dir a new or empty folder.");
                }
            }
            Files.writeString(marker, FORMAT + "\n", StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
        }
        String format = Files.readString(marker).strip();
        if (!format.equals(FORMAT)) {
            throw new IOException(root + " is in format " + Texts.quote(format)
                    + ", from a later release. Upgrade Bobbin, or give another --data-dir.");
        }
        lock = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new IOException(root + " is in use by another Bobbin. Stop that one, or give another --data-dir.");
        }
    }

    Path root() {
        return root;
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
