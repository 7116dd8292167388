package dev.bobbin.model.request;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A request as it arrived, kept for its dead letter.
 *
 * @param truncated whether anything was cut to fit it in a record
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and copying would cost more than it protects.
public record RawRequest(byte @Nullable [] key, byte @Nullable [] value, List<Header> headers, boolean truncated) {
    public static final int MAX_VALUE_BYTES = 4 * 1024 * 1024;
    private static final int MAX_KEY_BYTES = 64 * 1024;
    private static final int MAX_HEADER_BYTES = 64 * 1024;
    private static final int HEADER_OVERHEAD = 32;
    /** With the most bytes that each may have. W3C Baggage asks for 8,192. */
    private static final Map<String, Integer> TRACE_HEADERS = Map.of(
            "traceparent",
            1024,
            "tracestate",
            1024,
            "baggage",
            8192,
            "correlation-id",
            1024,
            "kafka_correlationId",
            1024);

    /** A Kafka or HTTP header. */
    public record Header(String name, byte @Nullable [] value) {
        private int size() {
            return name.length() + length(value);
        }
    }

    public static RawRequest capped(byte @Nullable [] key, byte @Nullable [] value, List<Header> headers) {
        List<Header> kept = new ArrayList<>();
        int room = MAX_HEADER_BYTES;
        for (Header header : headers) {
            int size = HEADER_OVERHEAD + header.size();
            if (size <= room) {
                kept.add(header);
                room -= size;
            }
        }
        boolean truncated =
                kept.size() < headers.size() || length(key) > MAX_KEY_BYTES || length(value) > MAX_VALUE_BYTES;
        return new RawRequest(cap(key, MAX_KEY_BYTES), cap(value, MAX_VALUE_BYTES), kept, truncated);
    }

    public long size() {
        return length(key)
                + length(value)
                + headers.stream().mapToLong(Header::size).sum();
    }

    public static Set<String> traceHeaderNames() {
        return TRACE_HEADERS.keySet();
    }

    /** The headers that come back on the answer. Each char of a value is one byte, so binary ids survive. */
    public Map<String, String> traceHeaders() {
        Map<String, String> found = new TreeMap<>();
        TRACE_HEADERS.forEach((name, maxBytes) -> header(name)
                .filter(bytes -> bytes.length <= maxBytes)
                .ifPresent(bytes -> found.put(name, new String(bytes, StandardCharsets.ISO_8859_1))));
        return Map.copyOf(found);
    }

    /** The last value under a name, in any letter case. */
    public Optional<byte[]> header(String name) {
        byte[] last = null;
        for (Header header : headers) {
            if (header.value() != null && header.name().equalsIgnoreCase(name)) {
                last = header.value();
            }
        }
        return Optional.ofNullable(last);
    }

    private static int length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }

    private static byte @Nullable [] cap(byte @Nullable [] bytes, int maxLength) {
        return bytes == null || bytes.length <= maxLength ? bytes : Arrays.copyOf(bytes, maxLength);
    }
}
