package dev.bobbin.tasks.text.compression;

import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Semaphore;
import org.tukaani.xz.ArrayCache;

/**
 * The memory in which one thread's decompressors keep the text that they refer back to. Small windows are free. Threads
 * with large ones share a part of the heap, and wait for each other.
 */
public final class WindowMemory {
    static final int FREE_BYTES = 16 << 20;

    private static final int POOL_MB =
            (int) Math.min(2000, Math.max(FREE_BYTES, Runtime.getRuntime().maxMemory() / 10 * 3) >> 20);
    private static final Semaphore POOL = new Semaphore(POOL_MB, true);

    private final long limit;
    private long used;
    private int heldMb;

    public WindowMemory() {
        this(POOL_MB);
    }

    public WindowMemory(int limitMb) {
        this.limit = (long) Math.min(limitMb, POOL_MB) << 20;
    }

    public Window newWindow() {
        return new Window();
    }

    /** A thread that waits for anything else must not hold others up meanwhile. Call {@link #resume} afterwards. */
    public void suspend() {
        POOL.release(heldMb);
        heldMb = 0;
    }

    /** Never waits while it holds a part of the pool, so no two threads can wait for each other. */
    public void resume() {
        int wanted = used <= FREE_BYTES ? 0 : (int) (used >> 20);
        if (wanted > heldMb) {
            suspend();
            try {
                POOL.acquire(wanted);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new UncheckedIOException(new InterruptedIOException("Stopped while waiting for memory"));
            }
        } else if (wanted < heldMb) {
            POOL.release(heldMb - wanted);
        }
        heldMb = wanted;
    }

    /** One decompressor's part. The xz library takes its arrays from it. */
    public final class Window extends ArrayCache implements AutoCloseable {
        private long size;

        long most() {
            return limit - used + size;
        }

        void resize(long bytes) {
            if (bytes > most()) {
                throw new TooLargeException(bytes, limit);
            }
            used += bytes - size;
            size = bytes;
            resume();
        }

        @Override
        public byte[] getByteArray(int bytes, boolean fillWithZeros) {
            resize(size + bytes);
            return new byte[bytes];
        }

        @Override
        public void putArray(byte[] array) {
            resize(size - array.length);
        }

        @Override
        public void close() {
            used -= size;
            size = 0;
            if (heldMb > 0) {
                resume();
            }
        }
    }

    public static final class TooLargeException extends RuntimeException {
        TooLargeException(long needed, long limit) {
            super(
                    "its window takes " + (needed >> 20) + " MiB, and the limit is " + (limit >> 20)
                            + " MiB, which is 30% of the task's heap. Compress it with a smaller window, or give the job more memory.");
        }
    }
}
