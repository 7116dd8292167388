package dev.bobbin.tasks.ingest.sftp;

import java.util.concurrent.TimeUnit;

/**
 * How many bytes one connection asks for in advance. They wait on the heap if the output is slow, so it asks for only
 * what it has lately taken in two round trips. While the round trip is what limits the speed, that doubles the amount.
 */
final class ReadAhead {
    static final int LEAST_BYTES = 2 << 20;
    static final int MOST_BYTES = 16 << 20;

    private static final long SHORTEST_SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long FAST_BYTES_PER_SECOND = 1 << 20;

    private long roundTripNanos = TimeUnit.SECONDS.toNanos(1);
    private long sampleStart;
    private long sampleBytes;
    private double bytesPerNano;

    /** Starts a file, whose opening took one round trip. */
    void opened(long askedAt, long now) {
        roundTripNanos = Math.min(roundTripNanos, now - askedAt);
        sampleStart = now;
        sampleBytes = 0;
    }

    void took(int bytes, long now) {
        sampleBytes += bytes;
        if (now - sampleStart >= Math.max(SHORTEST_SAMPLE_NANOS, 2 * roundTripNanos)) {
            bytesPerNano = (double) sampleBytes / (now - sampleStart);
            sampleStart = now;
            sampleBytes = 0;
        }
    }

    int bytes() {
        return (int) Math.max(LEAST_BYTES, Math.min(MOST_BYTES, 2 * roundTripNanos * bytesPerNano));
    }

    /** Large reads cost both sides less, but on a slow link one of them could take longer than the timeout. */
    boolean suitsLargeReads() {
        return bytesPerNano * TimeUnit.SECONDS.toNanos(1) >= FAST_BYTES_PER_SECOND;
    }
}
