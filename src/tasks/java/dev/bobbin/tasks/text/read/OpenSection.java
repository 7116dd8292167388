package dev.bobbin.tasks.text.read;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.LongConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;

/** A section whose file is open, and whose first bytes have arrived. One thread may open it for another to read. */
public final class OpenSection implements Closeable {
    final StoredFile stored;
    final byte[] head;
    private final Section section;

    /** {@code progress} is told of stored bytes as they are read. */
    public OpenSection(Section section, Configuration conf, LongConsumer progress) throws IOException {
        this.section = section;
        this.stored = new StoredFile(section.file(), conf, progress);
        try {
            this.head = stored.readHead(section.start() == 0);
        } catch (UncheckedIOException e) {
            IOUtils.closeStream(stored);
            throw e.getCause();
        } catch (IOException | RuntimeException e) {
            IOUtils.closeStream(stored);
            throw e;
        }
    }

    public Section section() {
        return section;
    }

    @Override
    public void close() throws IOException {
        stored.close();
    }
}
