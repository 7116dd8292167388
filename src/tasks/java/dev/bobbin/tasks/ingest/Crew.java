package dev.bobbin.tasks.ingest;

import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.identity.TaskThreads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Threads that work through a queue. The first fault of any of them is handed to whoever asks how they are doing. */
final class Crew implements AutoCloseable {
    /** One piece of work. */
    interface Chore {
        void run() throws IOException, InterruptedException;
    }

    private final ExecutorService threads;
    private final AtomicInteger unfinished = new AtomicInteger();
    private final AtomicReference<IOException> fault = new AtomicReference<>();

    Crew(String name, int size) {
        threads = Executors.newFixedThreadPool(size, TaskThreads.named(name));
    }

    void add(Chore chore) {
        unfinished.incrementAndGet();
        threads.execute(() -> {
            try {
                if (fault.get() == null) {
                    chore.run();
                }
            } catch (IOException e) {
                fault.compareAndSet(null, e);
            } catch (UncheckedIOException e) {
                fault.compareAndSet(null, requireNonNull(e.getCause()));
            } catch (InterruptedException | RuntimeException | Error e) {
                fault.compareAndSet(null, new IOException(e));
            } finally {
                unfinished.decrementAndGet();
            }
        });
    }

    boolean isIdle() throws IOException {
        boolean idle = unfinished.get() == 0;
        IOException first = fault.get();
        if (first != null) {
            throw first;
        }
        return idle;
    }

    void interrupt() {
        threads.shutdownNow();
    }

    /** Waits, so that nothing is written after the attempt's files have been cleared away. */
    @Override
    public void close() {
        interrupt();
        boolean interrupted = Thread.interrupted();
        try {
            threads.awaitTermination(20, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
