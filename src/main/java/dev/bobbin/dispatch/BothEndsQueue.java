package dev.bobbin.dispatch;

import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The queue of a pool with one thread, which takes the newest and the oldest task in turn. A task that arrives behind a
 * burst then runs at once, and no task waits for ever.
 */
final class BothEndsQueue extends LinkedBlockingDeque<Runnable> {
    private static final long serialVersionUID = 1;

    private volatile boolean tookNewest;

    /** A pool whose idle threads end takes its tasks with this call. */
    @Override
    public @Nullable Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        tookNewest = !tookNewest;
        return tookNewest ? pollLast(timeout, unit) : pollFirst(timeout, unit);
    }
}
