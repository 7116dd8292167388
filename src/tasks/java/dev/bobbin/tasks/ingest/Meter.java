package dev.bobbin.tasks.ingest;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Counts a task's bytes over all of its connections, and holds them to a rate. Idle time earns no burst. */
final class Meter {
    private final long bytesPerSecond;
    private final AtomicLong bytes = new AtomicLong();
    private long paidUntil = System.nanoTime();

    /** Zero sets no limit. */
    Meter(long bytesPerSecond) {
        this.bytesPerSecond = bytesPerSecond;
    }

    void pass(int count) throws InterruptedException {
        if (bytesPerSecond > 0) {
            TimeUnit.NANOSECONDS.sleep(reserve(count, System.nanoTime()));
        }
        bytes.addAndGet(count);
    }

    /** Returns how long these bytes must wait. */
    synchronized long reserve(int count, long now) {
        // A little slack, or the time spent between two waits would lower the rate.
        long earliest = now - TimeUnit.MILLISECONDS.toNanos(50);
        paidUntil =
                (paidUntil - earliest < 0 ? earliest : paidUntil) + TimeUnit.SECONDS.toNanos(count) / bytesPerSecond;
        return paidUntil - now;
    }

    long bytes() {
        return bytes.get();
    }
}
