package dev.bobbin.cli;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.QuarkusBindException;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.ConfigValidationException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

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

    /** Starts the service, does the work, stops it, and returns the exit code. */
    static int run(Purpose why, Map<String, String> settings, IntSupplier what) {
        purpose = why;
        work = what;
        settings.forEach(System::setProperty);
        AtomicInteger exitCode = new AtomicInteger(1);
        Quarkus.run(Service.class, (code, failure) -> {
            exitCode.set(code);
            if (failure != null) {
                System.err.println(explain(failure));
            }
        });
        return exitCode.get();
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
        Quarkus.waitForExit();
        return 0;
    }

    @Override
    public int run(String... arguments) {
        return work.getAsInt();
    }
}
