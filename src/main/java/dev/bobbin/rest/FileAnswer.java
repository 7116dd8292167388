package dev.bobbin.rest;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.PercentEscaper;
import dev.bobbin.files.JobOutputs;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jboss.logging.Logger;

/** Sends a file as a download, never as something that a browser would show. It holds one chunk in memory. */
record FileAnswer(HttpServerRequest request, Duration patience) {
    private static final Logger LOG = Logger.getLogger(FileAnswer.class);
    private static final int CHUNK_BYTES = 256 << 10;
    private static final PercentEscaper ESCAPER = new PercentEscaper("-._", false);

    /** Opens the file at an offset. */
    interface Content {
        InputStream from(long offset) throws IOException;
    }

    /** Returns once all is sent. An exception means that nothing was, so the caller can still answer. */
    void send(JobOutputs.Found found, Content content) throws IOException {
        long size = found.file().size();
        String version = "\"" + size + "-" + found.modifiedTime().toEpochMilli() + "\"";
        boolean unchanged =
                requireNonNullElse(request.getHeader("If-Range"), version).equals(version);
        Optional<ByteRange> asked = ByteRange.of(unchanged ? request.getHeader("Range") : null, size);
        ByteRange range = asked.orElse(new ByteRange(0, size));
        long length = request.method().equals(HttpMethod.HEAD) ? 0 : range.length();
        try (InputStream in = length == 0 ? InputStream.nullInputStream() : content.from(range.start())) {
            HttpServerResponse response = request.response()
                    .setStatusCode(asked.isEmpty() ? 200 : range.length() == 0 ? 416 : 206)
                    .putHeader("Content-Type", "application/octet-stream")
                    .putHeader(
                            "Content-Disposition",
                            "attachment; filename*=UTF-8''"
                                    + ESCAPER.escape(found.location().name()))
                    .putHeader("Content-Length", String.valueOf(range.length()))
                    .putHeader("Cache-Control", "private, no-cache")
                    .putHeader("Accept-Ranges", "bytes")
                    .putHeader("ETag", version);
            asked.ifPresent(part -> response.putHeader("Content-Range", part.asContentRange(size)));
            copy(in, length, response);
        }
    }

    /** A download that breaks off ends its connection, so that it cannot pass for whole. */
    private void copy(InputStream in, long length, HttpServerResponse response) {
        try {
            byte[] chunk = new byte[(int) Math.min(length, CHUNK_BYTES)];
            for (long left = length; left > 0; left -= chunk.length) {
                int count = (int) Math.min(left, chunk.length);
                if (in.readNBytes(chunk, 0, count) < count) {
                    throw new EOFException("The file has become shorter");
                }
                response.write(Buffer.buffer(count).appendBytes(chunk, 0, count))
                        .toCompletionStage()
                        .toCompletableFuture()
                        .get(patience.toMillis(), TimeUnit.MILLISECONDS);
            }
            var unused = response.end();
        } catch (IOException | ExecutionException | TimeoutException | InterruptedException | RuntimeException e) {
            LOG.logf(
                    e instanceof IOException ? Logger.Level.WARN : Logger.Level.DEBUG,
                    "The download of %s broke off: %s",
                    request.path(),
                    e);
            response.reset();
        }
    }
}
