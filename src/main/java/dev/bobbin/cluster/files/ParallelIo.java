package dev.bobbin.cluster.files;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.bobbin.cluster.security.Users;
import dev.bobbin.threads.Daemons;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.hadoop.security.UserGroupInformation;

/** Overlaps calls to a file system, whose time goes mostly to round trips. */
public final class ParallelIo {
    private static final int WIDTH = 6;
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(Daemons.named("io"));

    /** What to do with one item. */
    public interface Action<T> {
        void apply(T item) throws IOException;
    }

    private ParallelIo() {}

    /** After a failure no further item is begun. However it ends, nothing is still running when it returns. */
    public static <T> void forEach(Collection<T> items, Action<T> action) throws IOException {
        Queue<T> waiting = new ConcurrentLinkedQueue<>(items);
        // A pool's thread would otherwise act as whoever caused it to be made.
        UserGroupInformation user = UserGroupInformation.getCurrentUser();
        Runnable worker = () -> {
            try {
                Users.as(user, () -> {
                    for (T item = waiting.poll(); item != null; item = waiting.poll()) {
                        action.apply(item);
                    }
                    return items;
                });
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                waiting.clear();
            }
        };
        List<CompletableFuture<Void>> workers = IntStream.range(0, Math.min(WIDTH, items.size()))
                .mapToObj(number -> CompletableFuture.runAsync(worker, THREADS))
                .toList();
        CompletableFuture<Void> all = CompletableFuture.allOf(workers.toArray(CompletableFuture<?>[]::new));
        try {
            all.get();
        } catch (InterruptedException e) {
            waiting.clear();
            all.exceptionally(failure -> null).join();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            if (cause instanceof UncheckedIOException wrapper) {
                throw requireNonNull(wrapper.getCause());
            }
            Throwables.throwIfUnchecked(cause);
            throw new IOException(cause);
        }
    }
}
