package dev.bobbin.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** A made-up server's log, whose times, ids and addresses make millions of distinct words. */
final class GeneratedLogs {
    private static final List<String> LEVELS = List.of("INFO", "INFO", "INFO", "INFO", "DEBUG", "WARN", "ERROR");
    private static final List<String> METHODS = List.of("GET", "GET", "GET", "POST", "PUT", "DELETE");
    private static final List<String> RESOURCES = List.of("orders", "users", "items", "carts", "invoices", "search");
    private static final List<String> STATUSES = List.of("200", "200", "200", "200", "201", "304", "404", "500");
    private static final List<String> EVENTS = List.of(
            "com.example.shop.OrderService - Loaded the order from the database",
            "com.example.shop.cache.Lookup - Cache miss for key",
            "com.example.shop.PaymentClient - Calling the payment provider for",
            "com.example.shop.auth.SessionFilter - Session is valid for");

    private final Random random = new Random(1);
    private long millis = Instant.parse("2026-03-01T00:00:00Z").toEpochMilli();

    /** Writes whole requests until it has written so many bytes, and closes the stream. */
    void write(OutputStream target, long bytes) throws IOException {
        try (Writer out = new BufferedWriter(new OutputStreamWriter(target, UTF_8), 1 << 16)) {
            for (long written = 0; written < bytes; ) {
                String lines = nextRequest();
                out.write(lines);
                written += lines.length();
            }
        }
    }

    /** Up to two events and then the answer, all with the request's id. */
    private String nextRequest() {
        String context =
                " [worker-" + random.nextInt(64) + "] request=" + new UUID(random.nextLong(), random.nextLong()) + " ";
        StringBuilder lines = new StringBuilder();
        for (int left = random.nextInt(3); left > 0; left--) {
            lines.append(timeAndLevel() + context + any(EVENTS) + " user=" + skewed(500_000) + "\n");
        }
        int client = skewed(1 << 20) * 40_503;
        return lines + timeAndLevel() + context
                + "10.%d.%d.%d ".formatted(client >> 16 & 255, client >> 8 & 255, client & 255)
                + any(METHODS) + " /api/v1/" + any(RESOURCES) + "/" + skewed(1_000_000)
                + " " + any(STATUSES) + " bytes=" + skewed(100_000) + " took " + skewed(5_000) + " ms\n";
    }

    private String timeAndLevel() {
        millis += random.nextInt(40);
        return Instant.ofEpochMilli(millis) + " " + any(LEVELS);
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private int skewed(int bound) {
        return (int) Math.exp(random.nextDouble() * Math.log(bound));
    }
}
