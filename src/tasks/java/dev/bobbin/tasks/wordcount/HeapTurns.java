package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.text.compression.WindowMemory;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One task's turns at the memory that lies outside its tables. In a container there is never a wait for a section; in
 * the service, where many jobs share a small heap, they take turns instead of exhausting it.
 */
final class HeapTurns implements AutoCloseable {
    /** A decompressor's window can take a quarter of this. */
    private static final long HEAP_PER_SECTION = 64 << 20;

    private static final Semaphore SECTIONS =
            new Semaphore((int) Math.max(4, Runtime.getRuntime().maxMemory() / HEAP_PER_SECTION), true);
    private static final Semaphore GIANT_WORDS = new Semaphore(1, true);

    private final ReentrantLock giantWordThread = new ReentrantLock();
    private volatile boolean hasGiantWords;

    void startSection() {
        SECTIONS.acquireUninterruptibly();
    }

    void endSection() {
        if (giantWordThread.isHeldByCurrentThread()) {
            giantWordThread.unlock();
        }
        SECTIONS.release();
    }

    /** A word of megabytes is copied several times on its way out: one task may have them, and one thread read them. */
    void admitGiantWord(WindowMemory windows) throws IOException {
        if (giantWordThread.isHeldByCurrentThread()) {
            return;
        }
        // The task that is waited for may need this turn, or this memory, to finish.
        windows.suspend();
        SECTIONS.release();
        try {
            giantWordThread.lockInterruptibly();
            if (!hasGiantWords) {
                GIANT_WORDS.acquire();
                hasGiantWords = true;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Stopped while waiting for memory");
        } finally {
            SECTIONS.acquireUninterruptibly();
        }
        windows.resume();
    }

    @Override
    public void close() {
        if (hasGiantWords) {
            GIANT_WORDS.release();
        }
    }
}
