package dev.bobbin.jobtype.ingest;

import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Durations;
import dev.bobbin.model.schedule.Moments;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request's {@code modifiedSince}, which is included, and {@code modifiedBefore}, which is not. */
record TimeWindow(Instant since, Instant before) {
    private static final long MAX_DAYS_AGO = 1_000_000;
    private static final TimeWindow ALL = new TimeWindow(Instant.MIN, Instant.MAX);

    /** Durations count back from {@code now}, and dates are in its zone. */
    static TimeWindow of(IngestSpec spec, ZonedDateTime now) {
        TimeWindow window = new TimeWindow(
                parse("modifiedSince", spec.modifiedSince(), now).orElse(ALL.since),
                parse("modifiedBefore", spec.modifiedBefore(), now).orElse(ALL.before));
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

    private static Optional<Instant> parse(String field, @Nullable String given, ZonedDateTime now) {
        return Optional.ofNullable(given)
                .map(text -> Durations.parse(text.strip())
                        .filter(ago -> !ago.isNegative() && ago.toDays() < MAX_DAYS_AGO)
                        .map(now.toInstant()::minus)
                        .or(() -> Moments.parse(text, now.getZone()))
                        .orElseThrow(() -> JobException.invalid(field + " " + Texts.quote(text) + " must be "
                                + Moments.FORM + ", or how long ago, as " + Durations.FORM + ".")));
    }
}
