package dev.bobbin.model.request;

import io.quarkus.runtime.configuration.DurationConverter;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** Durations as people write them. */
public final class Durations {
    public static final String FORM = "a duration such as \"90s\", \"2h\" or \"PT1H30M\"";

    private Durations() {}

    /** A bare number is refused: it could be seconds or milliseconds. */
    public static Optional<Duration> parse(String text) {
        try {
            return text.strip().matches("[-+]?[\\d.]*")
                    ? Optional.empty()
                    : Optional.ofNullable(DurationConverter.parseDuration(text));
        } catch (IllegalArgumentException | ArithmeticException e) {
            return Optional.empty();
        }
    }

    /** As in {@code 1h30m}. */
    public static String text(Duration duration) {
        return duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    }
}
