package dev.bobbin.tasks.text.read;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.LongConsumer;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A section whose file is open, and whose first bytes have arrived. One thread may open it for another to read. */
public final class OpenSection implements Closeable {
    private final Section section;
    private @Nullable StoredFile stored;
    private byte[] head = new byte[0];
    private @Nullable IOException fault;

    /** {@code progress} is told of stored bytes as they are read. A fault is kept for the thread that reads. */
    public OpenSection(Section section, PlainFiles files, LongConsumer progress) {
        this.section = section;
        try {
            stored = new StoredFile(section.file(), files, progress);
            head = stored.readHead(section.start() == 0);
        } catch (UncheckedIOException e) {
            fault = e.getCause();
        } catch (IOException e) {
            fault = e;
        } catch (RuntimeException e) {
            IOUtils.closeStream(stored);
            throw e;
        }
    }

    public Section section() {
        return section;
    }

    StoredFile stored() throws IOException {
        if (fault != null) {
            throw fault;
        }
        return requireNonNull(stored);
    }

    byte[] head() {
        return head;
    }

    @Override
    public void close() throws IOException {
        if (stored != null) {
            stored.close();
        }
    }
}
