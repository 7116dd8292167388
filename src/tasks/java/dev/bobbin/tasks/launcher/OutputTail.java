package dev.bobbin.tasks.launcher;

import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.protocol.DriverReport;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The end of a process's output, saved now and then so that a job that is killed still has it. */
final class OutputTail {
    private static final int KEPT_BYTES = 30_000;
    private static final long END_WAIT_MS = 2_000;

    private final AttemptFolder attempt;
    private final Thread reader;
    private final byte[] ring = new byte[KEPT_BYTES];
    private long total;
    private long saved;

    OutputTail(InputStream output, @Nullable PrintStream copy, AttemptFolder attempt) {
        this.attempt = attempt;
        reader = new Thread(() -> read(output, copy), "driver-output");
        reader.setDaemon(true);
        reader.start();
    }

    /** Bounded, because a process that the driver left behind can hold the pipe open. */
    void awaitEnd() throws InterruptedException {
        reader.join(END_WAIT_MS);
    }

    /** The earlier file goes only once the new one is whole. An outage is no reason to stop the driver. */
    void save() {
        byte[] tail;
        long end;
        synchronized (this) {
            end = total;
            tail = new byte[(int) Math.min(total, KEPT_BYTES)];
            for (int i = 0; i < tail.length; i++) {
                tail[i] = ring[(int) ((end - tail.length + i) % KEPT_BYTES)];
            }
        }
        if (end == saved) {
            return;
        }
        try {
            attempt.write(fileFor(end), tail);
            attempt.fileSystem().delete(attempt.resolve(fileFor(saved)), false);
            saved = end;
        } catch (IOException e) {
            System.err.println("The driver's output could not be saved this time: " + e);
        }
    }

    private static String fileFor(long length) {
        return String.format(Locale.ROOT, "%s/%019d", DriverReport.OUTPUT_FOLDER, length);
    }

    private void read(InputStream output, @Nullable PrintStream copy) {
        byte[] buffer = new byte[8192];
        try {
            for (int length = output.read(buffer); length >= 0; length = output.read(buffer)) {
                add(buffer, length);
                if (copy != null) {
                    copy.write(buffer, 0, length);
                }
            }
        } catch (IOException e) {
            // The process was killed.
        }
    }

    private synchronized void add(byte[] bytes, int length) {
        for (int i = 0; i < length; i++) {
            ring[(int) (total++ % KEPT_BYTES)] = bytes[i];
        }
    }
}
