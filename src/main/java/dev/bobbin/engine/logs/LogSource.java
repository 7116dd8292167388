package dev.bobbin.engine.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;

/**
 * One stream of what a run prints, such as a container's standard error. It only grows, so an offset means the same on
 * every replica and at any time.
 */
public interface LogSource {
    LogSource NONE = (offset, maxBytes) -> Optional.empty();

    /**
     * Some of a stream's bytes.
     *
     * @param start the offset of the first. It is beyond the one that was asked for if earlier bytes are no longer kept.
     * @param length of the whole stream so far
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Slice(long start, byte[] bytes, long length) {
        /** The part at or after an offset of {@code kept}, whose first byte lies at {@code keptFrom} in the stream. */
        public static Slice of(byte[] kept, long keptFrom, long offset, int maxBytes, long length) {
            int from = (int) Math.min(Math.max(offset, keptFrom) - keptFrom, kept.length);
            int count = Math.min(maxBytes, kept.length - from);
            return new Slice(keptFrom + from, Arrays.copyOfRange(kept, from, from + count), length);
        }
    }

    /** Empty if the stream has not begun, or is gone. An offset beyond the end gives no bytes, and the length. */
    Optional<Slice> read(long offset, int maxBytes) throws IOException;

    /** The stream's last bytes as text, or an empty text. */
    default String tail(int maxBytes) throws IOException {
        long length = length();
        return length == 0
                ? ""
                : read(Math.max(0, length - maxBytes), maxBytes)
                        .map(slice -> new String(slice.bytes(), UTF_8))
                        .orElse("");
    }

    /** Zero if the stream has not begun, or is gone. */
    default long length() throws IOException {
        return read(Long.MAX_VALUE, 0).map(Slice::length).orElse(0L);
    }
}
