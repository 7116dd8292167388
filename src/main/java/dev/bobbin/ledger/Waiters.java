package dev.bobbin.ledger;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Callers that wait, with no thread each, for something to appear in the ledger. */
final class Waiters<K, V> {
    private final Map<K, Set<CompletableFuture<V>>> waiting = new HashMap<>();

    /** The caller gives the future a time-out, which also removes it. */
    synchronized CompletableFuture<V> add(K key) {
        CompletableFuture<V> future = new CompletableFuture<>();
        waiting.computeIfAbsent(key, unused -> Sets.newIdentityHashSet()).add(future);
        var unused = future.whenComplete((value, failure) -> remove(key, future));
        return future;
    }

    void complete(K key, V value) {
        // Asynchronously, so that no caller's work runs on the thread that reads the ledger.
        take(key).forEach(future -> future.completeAsync(() -> value));
    }

    private synchronized Set<CompletableFuture<V>> take(K key) {
        return requireNonNullElse(waiting.remove(key), Set.of());
    }

    @SuppressWarnings("CollectionUndefinedEquality") // The sets compare by identity.
    private synchronized void remove(K key, CompletableFuture<V> future) {
        waiting.computeIfPresent(
                key, (unused, futures) -> futures.remove(future) && futures.isEmpty() ? null : futures);
    }
}
