package dev.bobbin.model.schedule;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a template runs by itself, with every default filled in.
 *
 * @param start the earliest time that may fire
 * @param end the latest time that may fire
 * @param pauseAfterFailures how many runs in a row must fail to pause it, or zero for never
 * @param lateAfter how long after its time a run that has not started counts as late
 */
public record Schedule(
        String cron,
        ZoneId zone,
        @Nullable Instant start,
        @Nullable Instant end,
        Overlap overlap,
        CatchUp catchUp,
        Duration catchUpWindow,
        int pauseAfterFailures,
        Duration lateAfter) {

    /** What a time does while the previous run has not ended. */
    public enum Overlap {
        QUEUE,
        SKIP,
        REPLACE,
        ALLOW
    }

    /** Which of the times that an outage missed still run. */
    public enum CatchUp {
        ALL,
        LATEST,
        NONE
    }

    /** Regardless of {@code start} and {@code end}. */
    public Cron times() {
        return Cron.of(cron, zone);
    }

    public Optional<Instant> after(Instant instant) {
        return times().after(start != null && instant.isBefore(start) ? start.minusNanos(1) : instant)
                .filter(time -> end == null || !time.isAfter(end));
    }

    /** The last time up to {@code limit}, given one that is no later. */
    public Instant lastUpTo(Instant limit, Instant known) {
        return times().lastUpTo(end != null && end.isBefore(limit) ? end : limit, known);
    }

    public List<Instant> next(Instant after, int count) {
        return after(after).stream()
                .flatMap(first -> times().between(first, requireNonNullElse(end, Moments.LAST)))
                .limit(count)
                .toList();
    }

    public boolean hasTheTimesOf(@Nullable Schedule other) {
        return other != null
                && cron.equals(other.cron)
                && zone.equals(other.zone)
                && Objects.equals(start, other.start)
                && Objects.equals(end, other.end);
    }
}
