package dev.bobbin.tasks.launcher;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Paths;

/** Ends a driver whose launcher is gone. The launcher holds the driver's standard input open, so the end of that tells. */
final class LauncherWatch {
    private static final long TIME_TO_EXIT_MS = 1_000;

    private LauncherWatch() {}

    static void start() {
        InputStream launcher = System.in;
        System.setIn(new ByteArrayInputStream(new byte[0]));
        Thread watch = new Thread(() -> watch(launcher), "launcher-watch");
        watch.setDaemon(true);
        watch.start();
        Runtime.getRuntime().addShutdownHook(new Thread(watch::interrupt));
    }

    private static void watch(InputStream launcher) {
        try {
            waitUntilExitBegins();
            int unused = launcher.read();
        } catch (IOException e) {
            // Gone as well.
        }
        Descendants.kill(null);
        Runtime.getRuntime().halt(1);
    }

    /**
     * An exiting JVM waits 300 ms for any thread that is blocked in a read. So this reads from a second handle, which an
     * interrupt can close, and then leaves the JVM time to exit. It also returns at the end of the input.
     */
    private static void waitUntilExitBegins() {
        try (FileChannel input = FileChannel.open(Paths.get("/dev/stdin"))) {
            int unused = input.read(ByteBuffer.allocate(1));
        } catch (ClosedByInterruptException exiting) {
            try {
                boolean unused = Thread.interrupted();
                Thread.sleep(TIME_TO_EXIT_MS);
            } catch (InterruptedException again) {
                // The caller goes on watching.
            }
        } catch (IOException | RuntimeException noSuchDevice) {
            // The caller watches by itself, and the exit takes a little longer.
        }
    }
}
