package dev.bobbin.tasks.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * The classes that a JVM on a node is known to need. Most of such a JVM's start is one thread loading and verifying
 * thousands of them, so a second thread does that ahead of it. {@code ./benchmark class-lists} records the lists.
 */
public enum ClassList {
    MASTER,
    DRIVER,
    /** Those that a master needs besides its own, if its task uses S3. */
    S3;

    /** A system property that tells a master to preload {@link #S3}. */
    public static final String USES_S3 = "bobbin.preload-s3";

    public String fileName() {
        return name().toLowerCase(Locale.ROOT) + "-classes.txt";
    }

    public void preloadInBackground() {
        if (Runtime.getRuntime().availableProcessors() > 1) {
            Thread thread = new Thread(() -> names().forEach(ClassList::link), "preload-" + this);
            thread.setDaemon(true);
            thread.start();
        }
    }

    List<String> names() {
        try (BufferedReader lines = new BufferedReader(
                new InputStreamReader(requireNonNull(ClassList.class.getResourceAsStream(fileName())), UTF_8))) {
            return lines.lines().collect(Collectors.toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs no static initializer, so it changes nothing that the program can see, and cannot deadlock with it. */
    @SuppressWarnings("ReturnValueIgnored") // Asking for its members makes the JVM verify a class.
    static void link(String name) {
        try {
            Class.forName(name, false, ClassLoader.getSystemClassLoader()).getDeclaredConstructors();
        } catch (ClassNotFoundException | LinkageError | SecurityException e) {
            // This node has another release of Hadoop or Java than the one that was recorded.
        }
    }
}
