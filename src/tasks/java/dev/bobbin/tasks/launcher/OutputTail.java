package dev.bobbin.tasks.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.protocol.DriverReport;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The last megabytes of a process's output, saved now and then so that users can follow it, and a job that is killed still
 * has it. Each file is named after the offset at which it ends, and the newest always holds the whole tail for the ledger.
 */
public final class OutputTail {
    private static final int MAX_UNSAVED_BYTES = 2 << 20;
    /** A file is replaced by a longer one until it has this size. */
    private static final int FULL_FILE_BYTES = 128 << 10;

    private static final int MAX_SAVED_BYTES = 16 << 20;
    private static final long END_WAIT_MS = 2_000;
    private static final String DRAFT = "driver-output.draft";

    private final AttemptFolder attempt;
    private final @Nullable PrintStream copy;
    private final Thread reader;
    private final byte[] ring = new byte[MAX_UNSAVED_BYTES];
    /** The full files' ends, oldest first. */
    private final Deque<Long> full = new ArrayDeque<>();

    private long total;
    private long saved;

    public OutputTail(InputStream output, @Nullable PrintStream copy, AttemptFolder attempt) {
        this.attempt = attempt;
        this.copy = copy;
        reader = new Thread(() -> read(output), "driver-output");
        reader.setDaemon(true);
        reader.start();
    }

    /** Bounded, because a process that the driver left behind can hold the pipe open. */
    public void awaitEnd() throws InterruptedException {
        reader.join(END_WAIT_MS);
    }

    /** The earlier file goes only once the new one is whole. An outage is no reason to stop the driver. */
    public void save() {
        long fullUpTo = full.isEmpty() ? 0 : full.getLast();
        byte[] bytes;
        long end;
        synchronized (this) {
            end = total;
            if (end == saved) {
                return;
            }
            long start = Math.max(0, Math.min(fullUpTo, end - DriverReport.OUTPUT_TAIL_BYTES));
            bytes = new byte[(int) Math.min(end - start, ring.length)];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = ring[(int) ((end - bytes.length + i) % ring.length)];
            }
        }
        try {
            attempt.write(DRAFT, bytes);
            if (saved == 0) {
                attempt.fileSystem().mkdirs(attempt.resolve(DriverReport.OUTPUT_FOLDER));
            }
            if (!attempt.fileSystem().rename(attempt.resolve(DRAFT), fileFor(end))) {
                throw new IOException("Could not rename " + DRAFT);
            }
            long replaced = saved;
            saved = end;
            if (bytes.length >= FULL_FILE_BYTES) {
                full.addLast(end);
            }
            if (replaced != fullUpTo) {
                attempt.fileSystem().delete(fileFor(replaced), false);
            }
            while (full.size() > 1 && end - full.getFirst() > MAX_SAVED_BYTES) {
                attempt.fileSystem().delete(fileFor(full.removeFirst()), false);
            }
        } catch (IOException e) {
            System.err.println("The driver's output could not be saved this time: " + e);
        }
    }

    private org.apache.hadoop.fs.Path fileFor(long end) {
        return attempt.resolve(String.format(Locale.ROOT, "%s/%019d", DriverReport.OUTPUT_FOLDER, end));
    }

    /** What is kept is valid UTF-8, so that its offsets still hold once the ledger has it as text. */
    private void read(InputStream output) {
        Reader in = new InputStreamReader(output, UTF_8);
        Writer out = new OutputStreamWriter(new Kept(), UTF_8);
        char[] buffer = new char[8192];
        try {
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                out.write(buffer, 0, length);
                out.flush();
            }
        } catch (IOException e) {
            // The process was killed.
        }
    }

    private final class Kept extends OutputStream {
        @Override
        public void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
            synchronized (OutputTail.this) {
                for (int i = 0; i < length; i++) {
                    ring[(int) (total++ % ring.length)] = bytes[from + i];
                }
            }
            if (copy != null) {
                copy.write(bytes, from, length);
                copy.flush();
            }
        }
    }
}
