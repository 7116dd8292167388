package dev.bobbin.model.schedule;

import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Optional;

/** Dates and times as people write them. One without an offset is in the given zone. */
public final class Moments {
    public static final String FORM = "a date such as 2027-05-20, or a time such as 2027-05-20T14:30:00Z";
    public static final Instant LAST = Instant.parse("9999-01-01T00:00:00Z");

    private Moments() {}

    /** A date means the start of its day. */
    public static Optional<Instant> parse(String given, ZoneId zone) {
        // An offset's plus sign, typed into a URL, arrives as a space.
        String text = given.strip()
                .replaceFirst("(?<=^\\d{4}-\\d\\d-\\d\\d) ", "T")
                .replaceFirst("(?<=\\d) (?=\\d\\d:\\d\\d$)", "+");
        try {
            if (text.matches("(?i).*T.*[Z+-].*")) {
                return Optional.of(OffsetDateTime.parse(text).toInstant());
            }
            return Optional.of(
                    isDate(text)
                            ? LocalDate.parse(text).atStartOfDay(zone).toInstant()
                            : LocalDateTime.parse(text).atZone(zone).toInstant());
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    /** For a request's field that begins a range. */
    public static Instant first(String field, String given, ZoneId zone) {
        return parse(given, zone)
                .filter(time -> !time.isBefore(Instant.EPOCH) && time.isBefore(LAST))
                .orElseThrow(() -> JobException.invalid(
                        "'" + field + "' is " + Texts.quote(given) + ". Write " + FORM + ", from 1970 on."));
    }

    /** For a request's field that ends a range, in which a date stands for its whole day. */
    public static Instant last(String field, String given, ZoneId zone) {
        Instant time = first(field, given, zone);
        return isDate(given)
                ? LocalDate.parse(given.strip())
                        .plusDays(1)
                        .atStartOfDay(zone)
                        .toInstant()
                        .minusSeconds(1)
                : time;
    }

    private static boolean isDate(String text) {
        return !text.contains(":");
    }
}
