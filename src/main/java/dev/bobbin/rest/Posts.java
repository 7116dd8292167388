package dev.bobbin.rest;

import dev.bobbin.threads.Daemons;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * Bounds the memory of POSTs. Bodies that are arriving and calls that wait for their verdict each have room of their
 * own, so a stalled body never takes the place of a whole one.
 */
@Singleton
public final class Posts {
    private static final int ARRIVING_BYTES = 32 << 20;

    /** The smaller of the two, because a waiting call holds its body several times over: raw, parsed and encoded. */
    private static final int WAITING_BYTES = 16 << 20;

    private static final int CALL_OVERHEAD_BYTES = 4 << 10;

    private static final int SENDERS = 64;
    private static final Duration LONGEST_QUEUING = Duration.ofSeconds(10);

    // Sending blocks while Kafka is away, and must not take the threads that answer reads and health checks.
    private final Executor senders = Daemons.scheduler("rest-send", SENDERS);
    private final ArrivalRoom arriving = new ArrivalRoom(ARRIVING_BYTES);
    private final Semaphore waiting = new Semaphore(WAITING_BYTES);
    private final Duration deadline;

    Posts(@ConfigProperty(name = "quarkus.http.read-timeout") Duration deadline) {
        this.deadline = deadline;
    }

    /** Reads the call's body without holding a thread, and then {@link #answer answers} it. */
    public CompletionStage<Response> readAndAnswer(
            RoutingContext call, Function<byte[], CompletionStage<Response>> send) {
        return ArrivingBody.read(call, arriving, deadline).thenCompose(body -> answer(body, send));
    }

    /** For a call that takes no body. {@code send} is given an empty JSON object. */
    public CompletionStage<Response> answer(Function<byte[], CompletionStage<Response>> send) {
        return answer(new byte[] {'{', '}'}, send);
    }

    /** Calls {@code send} on a thread of its own if there is room, and holds that room until its answer is complete. */
    CompletionStage<Response> answer(byte[] body, Function<byte[], CompletionStage<Response>> send) {
        int weight = body.length + CALL_OVERHEAD_BYTES;
        if (!waiting.tryAcquire(weight)) {
            return tooMany();
        }
        Instant latest = Instant.now().plus(LONGEST_QUEUING);
        return CompletableFuture.completedFuture(body)
                .thenComposeAsync(whole -> Instant.now().isBefore(latest) ? send.apply(whole) : tooMany(), senders)
                .whenComplete((answer, failure) -> waiting.release(weight))
                // Cancelling the stage above would skip the release.
                .copy();
    }

    private static CompletionStage<Response> tooMany() {
        return CompletableFuture.completedFuture(Problems.unavailable(
                "Too many requests are waiting for the dispatcher. Nothing was recorded. Send it again."));
    }
}
