package dev.bobbin.dispatch;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a dispatcher that fails in term after term from one that lost a single race. */
public final class FailedTerms {
    /** A new term's first commits succeed even when its results cannot, so only lasting a while shows health. */
    private static final Duration PROOF_OF_HEALTH = Duration.ofSeconds(5);

    private @Nullable RuntimeException latest;
    private boolean repeated;

    /** The latest failure, from the second in a row until this replica has led or stood by for a while without one. */
    public synchronized Optional<RuntimeException> cause() {
        return Optional.ofNullable(repeated ? latest : null);
    }

    synchronized void add(RuntimeException failure) {
        repeated = latest != null;
        latest = failure;
    }

    synchronized void noneSince(long nanoTime) {
        if (System.nanoTime() - nanoTime > PROOF_OF_HEALTH.toNanos()) {
            latest = null;
        }
    }
}
