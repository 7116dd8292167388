package dev.bobbin.tasks.ingest.remote;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;

/** How long to keep trying a server to which no connection is open. */
public final class Patience {
    private static final long LONGEST_PAUSE_MILLIS = 10_000;

    private final ServerAccess access;
    private final Duration limit;
    private final LongSupplier othersProgress;
    private boolean hasLoggedIn;
    private int failures;
    private long since;
    private long progressSeen;

    private Patience(ServerAccess access, Duration limit, LongSupplier othersProgress, boolean hasLoggedIn) {
        this.access = access;
        this.limit = limit;
        this.othersProgress = othersProgress;
        this.hasLoggedIn = hasLoggedIn;
    }

    /** For a job's first connection: a refused login is final. */
    public static Patience forFirstLogin(ServerAccess access, Duration limit) {
        return new Patience(access, limit, () -> 0, false);
    }

    /**
     * For tasks. The login has just worked, so a refusal is taken for a full server, whatever its words. The wait goes
     * on for as long as other tasks, which may hold all of its connections, get work done.
     */
    public static Patience forTask(ServerAccess access, LongSupplier othersProgress) {
        return new Patience(access, access.retryFor(), othersProgress, true);
    }

    synchronized void restore() {
        hasLoggedIn = true;
        failures = 0;
    }

    /** Pauses before the next try, or returns the reason to give up. */
    Optional<RemoteException> waitAfter(IOException fault) throws InterruptedException {
        boolean refused = fault instanceof RemoteException;
        int count;
        synchronized (this) {
            if (refused && !((RemoteException) fault).isPassing() && !hasLoggedIn) {
                return Optional.of((RemoteException) fault);
            }
            long progress = othersProgress.getAsLong();
            if (failures == 0 || progress != progressSeen) {
                since = System.nanoTime();
                progressSeen = progress;
            }
            if (System.nanoTime() - since >= limit.toNanos()) {
                String message = refused
                        ? String.valueOf(fault.getMessage())
                        : "Cannot reach " + access + ": " + fault + ". Check that it is up, and that the service and"
                                + " the cluster's nodes may connect to it.";
                return Optional.of(RemoteException.passing(message, fault));
            }
            count = ++failures;
        }
        pause(count + 1);
        return Optional.empty();
    }

    /** Nothing after a first failure, then 100 ms, tripling. */
    void pause(int failuresInARow) throws InterruptedException {
        if (failuresInARow > 1) {
            long longest = Math.min(LONGEST_PAUSE_MILLIS, limit.toMillis() / 4);
            Thread.sleep(Math.min(longest, (long) (100 * Math.pow(3, failuresInARow - 2))));
        }
    }
}
