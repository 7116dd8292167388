package dev.bobbin.rest;

import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.model.Texts;
import dev.bobbin.threads.Daemons;
import jakarta.inject.Singleton;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.ServiceUnavailableException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;

/**
 * Threads for the REST calls that reach Hadoop. Each tenant has its own, so that a file system or a node that hangs holds
 * up neither another tenant nor the calls that need only the ledger. A fault of the cluster's becomes a 503, and a
 * missing file a 404.
 */
@Singleton
public final class ClusterCalls {
    private enum Kind {
        CALLS(8, 256),
        /** They keep a core busy. */
        SEARCHES(2, 16),
        /** A slow caller can hold a thread for hours, so a further transfer is refused rather than queued. */
        TRANSFERS(16, 0);

        final int threads;
        final int maxWaiting;

        Kind(int threads, int maxWaiting) {
            this.threads = threads;
            this.maxWaiting = maxWaiting;
        }
    }

    private final Map<String, Executor> pools = new ConcurrentHashMap<>();

    public <T> CompletableFuture<T> run(String tenant, FileFaults.Calls<T> calls) {
        return start(Kind.CALLS, tenant, calls);
    }

    <T> CompletableFuture<T> search(String tenant, FileFaults.Calls<T> calls) {
        return start(Kind.SEARCHES, tenant, calls);
    }

    /** For an upload or a download. */
    <T> CompletableFuture<T> transfer(String tenant, FileFaults.Calls<T> calls) {
        return start(Kind.TRANSFERS, tenant, calls);
    }

    private <T> CompletableFuture<T> start(Kind kind, String tenant, FileFaults.Calls<T> calls) {
        String what = kind.name().toLowerCase(Locale.ROOT);
        CompletableFuture<T> answer = new CompletableFuture<>();
        try {
            pools.computeIfAbsent("rest-" + what + "-" + tenant, name -> pool(kind, name))
                    .execute(() -> complete(answer, calls));
        } catch (RejectedExecutionException e) {
            answer.completeExceptionally(new ServiceUnavailableException(
                    "Too many of this tenant's " + what + " are under way at this replica. Try again shortly."));
        }
        return answer;
    }

    private static <T> void complete(CompletableFuture<T> answer, FileFaults.Calls<T> calls) {
        try {
            answer.complete(calls.call());
        } catch (FileNotFoundException e) {
            answer.completeExceptionally(new NotFoundException(e));
        } catch (IOException e) {
            answer.completeExceptionally(new ServiceUnavailableException("The cluster could not do it ("
                    + Texts.cap(Texts.firstLine(e.toString()), 300) + "). Try again shortly."));
        } catch (RuntimeException | Error e) {
            answer.completeExceptionally(e);
        }
    }

    private static Executor pool(Kind kind, String name) {
        return Daemons.pool(
                name,
                kind.threads,
                kind.maxWaiting == 0 ? new SynchronousQueue<>() : new LinkedBlockingQueue<>(kind.maxWaiting));
    }
}
