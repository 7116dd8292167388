package dev.bobbin.dispatch;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Work that the dispatcher starts now and then, and never waits for. It does not matter if it fails: it comes round again. */
final class Chore {
    private final ExecutorService threads;
    private final Duration interval;
    private final Runnable work;
    private Future<?> last = CompletableFuture.completedFuture(null);
    private long startedAt = System.nanoTime();

    Chore(ExecutorService threads, Duration interval, Runnable work) {
        this.threads = threads;
        this.interval = interval;
        this.work = work;
    }

    void startIfDue() {
        if (last.isDone() && System.nanoTime() - startedAt > interval.toNanos()) {
            startedAt = System.nanoTime();
            last = threads.submit(work);
        }
    }
}
