package dev.bobbin.cli;

import dev.bobbin.threads.Daemons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The list of loaded classes that the JVM writes during a subcommand's first run, if the {@code bobbin} script has asked for
 * one. A run that did its work hands the list to {@link ClassArchiver}. Any other is not typical, and deletes it.
 */
final class ClassRecording {
    private static final @Nullable String FILE = System.getProperty("class.recording");
    /** Time for a new service to become the dispatcher and to answer its first requests. */
    private static final Duration SETTLING = Duration.ofSeconds(10);

    private static final AtomicBoolean FINISHED = new AtomicBoolean();
    private static volatile boolean typical;

    private ClassRecording() {}

    static void finishAtExit() {
        if (FILE != null) {
            Runtime.getRuntime().addShutdownHook(new Thread(ClassRecording::finish));
        }
    }

    static void commandSucceeded() {
        typical = true;
    }

    /** A service may never exit in good order, so it does not wait for that. */
    static void serviceStarted() {
        typical = true;
        if (FILE != null) {
            var unused = Daemons.scheduler("class-recording", 1)
                    .schedule(ClassRecording::finish, SETTLING.toSeconds(), TimeUnit.SECONDS);
        }
    }

    private static void finish() {
        if (FILE == null || FINISHED.getAndSet(true)) {
            return;
        }
        try {
            if (typical) {
                ClassArchiver.startInBackground(Path.of(FILE));
            } else {
                Files.deleteIfExists(Path.of(FILE));
            }
        } catch (IOException e) {
            // The archive only saves time, and the subcommand's next run records again.
        }
    }
}
