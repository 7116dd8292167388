package dev.bobbin.rest;

import static java.util.Objects.requireNonNull;

import dev.bobbin.admission.Admission;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.ServiceUnavailableException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Collects one call's body on its connection's event loop, so that no thread waits for a slow caller. */
final class ArrivingBody implements ArrivalRoom.Occupant {
    /** No more than it takes to know that a body is too large. */
    private static final int MAX_BYTES = Admission.MAX_REQUEST_BYTES + 1;

    private static final byte[] NOTHING = {};

    private final RoutingContext call;
    private final HttpServerRequest request;
    private final ArrivalRoom room;
    private final Context loop = requireNonNull(Vertx.currentContext());

    /** Dropped once it is complete, or a connection that lingers would keep bytes that no room accounts for. */
    private @Nullable CompletableFuture<byte[]> body;

    private byte[] bytes = NOTHING;
    private int length;

    private ArrivingBody(RoutingContext call, ArrivalRoom room, CompletableFuture<byte[]> body) {
        this.body = body;
        this.call = call;
        this.request = call.request();
        this.room = room;
    }

    /** Completes on the event loop, or fails with the answer for the caller. Call it from the resource's method. */
    static CompletableFuture<byte[]> read(RoutingContext call, ArrivalRoom room, Duration deadline) {
        CompletableFuture<byte[]> body = new CompletableFuture<>();
        ArrivingBody arriving = new ArrivingBody(call, room, body);
        arriving.loop.runOnContext(unused -> arriving.start(deadline));
        return body;
    }

    private void start(Duration deadline) {
        if (request.isEnded()) {
            finish();
            return;
        }
        room.enter(this);
        long timer = call.vertx().setTimer(Math.max(1, deadline.toMillis()), id -> expire(deadline));
        request.exceptionHandler(failure -> {
            call.vertx().cancelTimer(timer);
            refuse(new BadRequestException(failure));
        });
        request.endHandler(end -> {
            call.vertx().cancelTimer(timer);
            finish();
        });
        request.handler(this::append);
        if ("100-continue".equalsIgnoreCase(request.getHeader("Expect"))) {
            var unused = request.response().writeContinue();
        }
        request.resume();
    }

    private void append(Buffer chunk) {
        // The rest is read and dropped, because many clients look for an answer only when they have sent everything.
        if (body == null) {
            return;
        }
        int taken = Math.min(chunk.length(), MAX_BYTES - length);
        if (length + taken > bytes.length) {
            int capacity = Math.min(Math.max(length + taken, 2 * bytes.length), MAX_BYTES);
            if (!room.grow(this, capacity - bytes.length)) {
                giveWay();
                return;
            }
            bytes = Arrays.copyOf(bytes, capacity);
        }
        chunk.getBytes(0, taken, bytes, length);
        length += taken;
        if (length == MAX_BYTES) {
            finish();
        }
    }

    @Override
    public void evict() {
        loop.runOnContext(unused -> giveWay());
    }

    private void giveWay() {
        refuse(
                new ServiceUnavailableException(
                        "Too many bodies are arriving at once, and this one had taken longest. Nothing was recorded. Send it again."));
    }

    /** HTTP/1 cannot go on after half a body. An HTTP/2 connection carries other calls, and stays open. */
    private void expire(Duration deadline) {
        if (request.version() != HttpVersion.HTTP_2) {
            if (request.response().ended()) {
                hangUp();
            } else {
                call.addHeadersEndHandler(unused -> request.response().putHeader("Connection", "close"));
                call.addEndHandler(unused -> hangUp());
            }
        }
        refuse(new WebApplicationException(
                "The body did not arrive within " + deadline.toSeconds() + " s. Nothing was recorded. Send it again.",
                Response.Status.REQUEST_TIMEOUT));
    }

    private void hangUp() {
        var unused = request.connection().close();
    }

    private void finish() {
        if (body != null) {
            body.complete(length == bytes.length ? bytes : Arrays.copyOf(bytes, length));
            release();
        }
    }

    private void refuse(WebApplicationException answer) {
        if (body != null) {
            body.completeExceptionally(answer);
            release();
        }
    }

    private void release() {
        body = null;
        bytes = NOTHING;
        room.leave(this);
    }
}
