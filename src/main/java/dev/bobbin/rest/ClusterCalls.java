package dev.bobbin.rest;

import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.model.Texts;
import dev.bobbin.threads.Daemons;
import jakarta.inject.Singleton;
import jakarta.ws.rs.ServiceUnavailableException;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Threads for the REST calls that reach Hadoop. Each tenant has its own, so that a file system or a node that hangs holds
 * up neither another tenant nor the calls that need only the ledger.
 */
@Singleton
public final class ClusterCalls {
    private static final int THREADS = 8;
    private static final int MAX_WAITING = 256;

    private final Map<String, Executor> threadsByTenant = new ConcurrentHashMap<>();

    /** A fault of the cluster's becomes a 503. */
    public <T> CompletableFuture<T> run(String tenant, FileFaults.Calls<T> calls) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        try {
            threadsByTenant.computeIfAbsent(tenant, ClusterCalls::threads).execute(() -> {
                try {
                    answer.complete(calls.call());
                } catch (IOException e) {
                    answer.completeExceptionally(new ServiceUnavailableException("The cluster did not answer ("
                            + Texts.cap(Texts.firstLine(e.toString()), 300) + "). Try again shortly."));
                } catch (RuntimeException | Error e) {
                    answer.completeExceptionally(e);
                }
            });
        } catch (RejectedExecutionException e) {
            answer.completeExceptionally(new ServiceUnavailableException(
                    "Too many of this tenant's calls are waiting for the cluster. Try again shortly."));
        }
        return answer;
    }

    private static Executor threads(String tenant) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                30,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(MAX_WAITING),
                Daemons.named("rest-cluster-" + tenant));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
