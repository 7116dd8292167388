package dev.bobbin.client.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Collectors;

/** A result's values as people read them. An absent value is empty. */
public final class Formats {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

    private Formats() {}

    public static String number(JsonNode value) {
        return value.isNumber() ? String.format(Locale.ROOT, "%,d", value.asLong()) : "";
    }

    static int percent(JsonNode job) {
        return (int) (100 * job.path("progress").asDouble());
    }

    /** In this machine's time zone. */
    public static String time(JsonNode value) {
        return value.isTextual() ? TIME.format(Instant.parse(value.asText()).atZone(ZoneId.systemDefault())) : "";
    }

    /** How long a job took, or has run so far. */
    static String elapsed(JsonNode job) {
        if (!job.has("startTime")) {
            return "";
        }
        long millis = job.has("durationMs")
                ? job.get("durationMs").asLong()
                : Duration.between(Instant.parse(job.get("startTime").asText()), Instant.now())
                        .toMillis();
        Duration time = Duration.ofMillis(Math.max(0, millis));
        if (time.toMinutes() == 0) {
            return String.format(Locale.ROOT, "%.1fs", time.toMillis() / 1000.0);
        }
        return time.toHours() == 0
                ? String.format(Locale.ROOT, "%dm%02ds", time.toMinutes(), time.toSecondsPart())
                : String.format(Locale.ROOT, "%dh%02dm", time.toHours(), time.toMinutesPart());
    }

    static String list(JsonNode values) {
        return values.valueStream().map(JsonNode::asText).collect(Collectors.joining(", "));
    }

    static String bar(double fraction, int width) {
        return "█".repeat((int) Math.round(fraction * width));
    }
}
