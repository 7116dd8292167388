package dev.bobbin.cli;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.bobbin.cluster.ExtraJars;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.QuarkusBindException;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.ConfigValidationException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Runs the Quarkus application for a subcommand. */
public final class Service implements QuarkusApplication {
    private static final Duration CLEAN_UP_TIMEOUT = Duration.ofSeconds(20);

    /** What the application is started for. */
    enum Purpose {
        WITH_CLUSTER,
        WITHOUT_CLUSTER,
        CHECKS_ONLY
    }

    // Quarkus creates the application and its observers itself, so they can be reached only through statics.
    private static volatile Purpose purpose = Purpose.WITH_CLUSTER;
    private static volatile IntSupplier work = Service::untilStopped;

    static {
        // Until Quarkus configures logging it keeps every record, which would slow the broker's start.
        Logger.getLogger("").setLevel(Level.SEVERE);
    }

    /** Starts the service, does the work, stops it, and returns the exit code. */
    static int run(Purpose why, Map<String, String> settings, IntSupplier what) {
        purpose = why;
        work = what;
        settings.forEach(System::setProperty);
        try {
            Thread.currentThread().setContextClassLoader(new ExtraJars(extraJars(), Service.class.getClassLoader()));
        } catch (IOException | UncheckedIOException e) {
            System.err.println("Bobbin cannot load its extra jars: " + e.getMessage());
            return 1;
        }
        AtomicInteger exitCode = new AtomicInteger(1);
        Quarkus.run(Service.class, (code, failure) -> {
            exitCode.set(code);
            if (failure != null) {
                System.err.println(explain(failure));
            }
        });
        return exitCode.get();
    }

    /** No setting can name it, because the jars must be there before Quarkus starts. */
    private static Path extraJars() throws IOException {
        String named = System.getenv().getOrDefault(ExtraJars.VARIABLE, "").strip();
        if (named.isEmpty()) {
            // The tarball has that class in lib/app/bobbin-VERSION.jar.
            URL jar = Main.class.getProtectionDomain().getCodeSource().getLocation();
            return Path.of(URI.create(jar.toString())).resolveSibling("../../extra-jars");
        }
        if (!Files.isDirectory(Path.of(named))) {
            throw new IOException(named + " is not a folder. Correct " + ExtraJars.VARIABLE + ", or unset it.");
        }
        return Path.of(named);
    }

    private static String explain(Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof QuarkusBindException taken) {
                return "Bobbin cannot listen on " + taken.getHost() + ":" + taken.getPort()
                        + ". Choose another port with -Dquarkus.http.port=PORT, or check quarkus.http.host.";
            }
            if (cause instanceof ConfigurationException || cause instanceof ConfigValidationException) {
                return String.valueOf(cause.getMessage());
            }
        }
        return "Bobbin failed: " + Throwables.getStackTraceAsString(failure);
    }

    /** Makes a signal wait for the body's own clean-up, which comes after the service has stopped. */
    static int finishingBeforeExit(Callable<Integer> body) throws Exception {
        CountDownLatch finished = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!Uninterruptibles.awaitUninterruptibly(finished, CLEAN_UP_TIMEOUT)) {
                System.err.println("bobbin: the embedded broker did not stop in time. It recovers at its next start.");
            }
        }));
        try {
            return body.call();
        } finally {
            finished.countDown();
        }
    }

    static Purpose purpose() {
        return purpose;
    }

    static int untilStopped() {
        ClassRecording.serviceStarted();
        Quarkus.waitForExit();
        return 0;
    }

    @Override
    public int run(String... arguments) {
        return work.getAsInt();
    }
}
