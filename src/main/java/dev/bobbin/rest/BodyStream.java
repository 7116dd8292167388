package dev.bobbin.rest;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A call's body of any size, for a thread that may block. It takes from the connection only as fast as it is read, and
 * only an end that the caller has sent counts as one. Its faults are thrown as the answer for the caller.
 */
final class BodyStream extends InputStream {
    /** A chunk has 8 to 16 KB. */
    private static final int CHUNKS_AHEAD = 64;

    private static final Buffer END = Buffer.buffer();
    private static final Buffer BROKEN = Buffer.buffer();

    private final RoutingContext call;
    private final HttpServerRequest request;
    private final Duration patience;
    private final Context loop = requireNonNull(Vertx.currentContext());
    private final BlockingQueue<Buffer> arrived = new LinkedBlockingQueue<>();
    private @Nullable Buffer chunk;
    private int position;
    private long chunksTaken;

    /** Call it from the resource's method. {@code patience} is the longest pause in the body. */
    BodyStream(RoutingContext call, Duration patience) {
        this.call = call;
        this.request = call.request();
        this.patience = patience;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // The two markers are equal to any empty chunk.
    public int read(byte[] into, int offset, int length) throws IOException {
        if (chunk == null) {
            loop.runOnContext(unused -> start());
        }
        while (chunk == null || (position == chunk.length() && chunk != END)) {
            chunk = next();
            position = 0;
            if (chunk == BROKEN) {
                throw new BadRequestException();
            }
        }
        int count = Math.min(length, chunk.length() - position);
        chunk.getBytes(position, position + count, into, offset);
        position += count;
        return chunk == END ? -1 : count;
    }

    /** The rest is read and dropped for a while, because many clients look for an answer only when they have sent everything. */
    @Override
    public void close() {
        loop.runOnContext(nothing -> {
            if (!request.isEnded()) {
                long timer = call.vertx().setTimer(patience.toMillis(), id -> {
                    if (request.version() != HttpVersion.HTTP_2) {
                        var unused = request.connection().close();
                    }
                });
                request.handler(dropped -> {})
                        .endHandler(end -> call.vertx().cancelTimer(timer))
                        .resume();
            }
        });
    }

    private void start() {
        if (request.isEnded()) {
            arrived.add(END);
            return;
        }
        request.pause()
                .handler(arrived::add)
                .exceptionHandler(failure -> arrived.add(BROKEN))
                .endHandler(end -> arrived.add(END));
        if ("100-continue".equalsIgnoreCase(request.getHeader("Expect"))) {
            var unused = request.response().writeContinue();
        }
        request.fetch(CHUNKS_AHEAD);
    }

    private Buffer next() throws IOException {
        try {
            Buffer next = arrived.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
            if (next == null) {
                throw new WebApplicationException(
                        "Nothing of the body arrived for " + patience.toSeconds()
                                + " s. Nothing was stored. Send it again.",
                        Response.Status.REQUEST_TIMEOUT);
            }
            if (++chunksTaken % (CHUNKS_AHEAD / 2) == 0) {
                loop.runOnContext(unused -> request.fetch(CHUNKS_AHEAD / 2));
            }
            return next;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
