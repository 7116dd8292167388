package dev.bobbin.jobtype.ingest;

import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Durations;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request's {@code modifiedSince}, which is included, and {@code modifiedBefore}, which is not. */
record TimeWindow(Instant since, Instant before) {
    private static final TimeWindow ALL = new TimeWindow(Instant.MIN, Instant.MAX);

    /** Durations count back from {@code now}. */
    static TimeWindow of(IngestSpec spec, Instant now, ZoneId zone) {
        TimeWindow window = new TimeWindow(
                parse("modifiedSince", spec.modifiedSince(), now, zone).orElse(ALL.since),
                parse("modifiedBefore", spec.modifiedBefore(), now, zone).orElse(ALL.before));
        if (!window.since.isBefore(window.before)) {
            throw JobException.invalid("No file can match: modifiedSince means " + window.since + " and modifiedBefore "
                    + window.before + ". Make modifiedSince the earlier one.");
        }
        return window;
    }

    boolean takesAll() {
        return equals(ALL);
    }

    boolean contains(Instant time) {
        return !time.isBefore(since) && time.isBefore(before);
    }

    private static Optional<Instant> parse(String field, @Nullable String given, Instant now, ZoneId zone) {
        if (given == null) {
            return Optional.empty();
        }
        String text = given.strip().replaceFirst("(?<=^\\d{4}-\\d\\d-\\d\\d) ", "T");
        try {
            Optional<Duration> ago = Durations.parse(text).filter(duration -> !duration.isNegative());
            if (ago.isPresent()) {
                return Optional.of(now.minus(ago.get()));
            }
            if (text.matches("(?i).*T.*[Z+-].*")) {
                return Optional.of(OffsetDateTime.parse(text).toInstant());
            }
            LocalDateTime local = text.contains(":")
                    ? LocalDateTime.parse(text)
                    : LocalDate.parse(text).atStartOfDay();
            return Optional.of(local.atZone(zone).toInstant());
        } catch (DateTimeException | ArithmeticException e) {
            throw JobException.invalid(
                    field + " " + Texts.quote(given) + " must be a date such as 2027-05-20, a time such"
                            + " as 2027-05-20T14:30:00Z, or how long ago, as " + Durations.FORM + ".");
        }
    }
}
