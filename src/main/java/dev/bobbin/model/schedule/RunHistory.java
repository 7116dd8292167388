package dev.bobbin.model.schedule;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What became of a schedule's times. Jobs are forgotten after the retention, and a back-fill must still know which
 * times have run. Consecutive times that ended alike share one entry, so a healthy schedule has a single one.
 *
 * @param spans in order of time, and without overlaps
 * @param forgottenUntil a time up to this one may have run although no span has it
 * @param skips the latest ones, oldest first
 */
public record RunHistory(List<Span> spans, @Nullable Instant forgottenUntil, List<Skip> skips) {
    public static final RunHistory EMPTY = new RunHistory(List.of(), null, List.of());
    public static final int MAX_ENTRIES = 500;

    private static final int BYTES_OF_AN_ENTRY = 250;

    /** How the latest run for a time ended. */
    public enum Ending {
        SUCCEEDED,
        FAILED,
        /** It may have run to its end. */
        @JsonEnumDefaultValue
        UNKNOWN;

        public static Ending of(JobStatus status, @Nullable ErrorCode code) {
            if (status == JobStatus.SUCCEEDED) {
                return SUCCEEDED;
            }
            return code == ErrorCode.OUTCOME_UNKNOWN ? UNKNOWN : FAILED;
        }
    }

    /** Its two ends, and between them the times of the cron that the schedule had then. */
    public record Span(Instant from, Instant to, Ending ending, String cron, ZoneId zone) {
        boolean includes(Instant time) {
            return time.equals(from) || (time.isAfter(from) && !time.isAfter(to) && times().includes(time));
        }

        boolean hasTheNearestTimeTo(Instant time) {
            return time.isAfter(from.minus(halfAStepFrom(from))) && !time.isAfter(to.plus(halfAStepFrom(to)));
        }

        private Duration halfAStepFrom(Instant time) {
            return Duration.between(time, times().after(time).orElse(time)).dividedBy(2);
        }

        boolean leadsTo(Span next) {
            return ending == next.ending
                    && cron.equals(next.cron)
                    && zone.equals(next.zone)
                    && times().after(to).equals(Optional.of(next.from));
        }

        Span cut(Instant first, Instant last) {
            return new Span(first, last, ending, cron, zone);
        }

        Cron times() {
            return Cron.of(cron, zone);
        }
    }

    /** Empty if the time has never run. */
    public Optional<Ending> endingOf(Instant time) {
        return spans.stream()
                .filter(span -> span.includes(time))
                .map(Span::ending)
                .findFirst()
                .or(() -> Optional.of(Ending.UNKNOWN).filter(unknown -> hasForgotten(time)));
    }

    /** A schedule that moves from 02:30 to 03:00 has still run on the earlier days. One that fires more often than before has not. */
    public Optional<Ending> endingBeforeAShift(Instant time, Schedule schedule) {
        return spans.stream()
                .filter(span -> !(span.cron.equals(schedule.cron()) && span.zone.equals(schedule.zone()))
                        && schedule.times().isNoMoreFrequentThan(span.times())
                        && span.hasTheNearestTimeTo(time))
                .map(Span::ending)
                .findFirst();
    }

    public boolean hasForgotten(Instant time) {
        return forgottenUntil != null && !time.isAfter(forgottenUntil);
    }

    public RunHistory with(Instant time, Ending ending, Schedule schedule) {
        List<Span> all = new ArrayList<>();
        for (Span span : spans) {
            if (span.from.isBefore(time)) {
                all.add(
                        span.to.isBefore(time)
                                ? span
                                : span.cut(span.from, span.times().lastUpTo(time.minusSeconds(1), span.from)));
            }
        }
        join(all, new Span(time, time, ending, schedule.cron(), schedule.zone()));
        boolean isNeighbour = true;
        for (Span span : spans) {
            if (span.to.isAfter(time)) {
                Span later = span.from.isAfter(time)
                        ? span
                        : span.cut(span.times().after(time).orElseThrow(), span.to);
                if (isNeighbour) {
                    join(all, later);
                } else {
                    all.add(later);
                }
                isNeighbour = false;
            }
        }
        return new RunHistory(all, forgottenUntil, skips);
    }

    private static void join(List<Span> spans, Span next) {
        int last = spans.size() - 1;
        if (last >= 0 && spans.get(last).leadsTo(next)) {
            spans.set(last, next.cut(spans.get(last).from, next.to));
        } else {
            spans.add(next);
        }
    }

    public RunHistory with(Skip skip, Schedule schedule) {
        List<Skip> all = new ArrayList<>(skips);
        int last = all.size() - 1;
        if (last >= 0
                && all.get(last).reason() == skip.reason()
                && schedule.times().after(all.get(last).to()).equals(Optional.of(skip.from()))) {
            all.set(last, all.get(last).followedBy(skip));
        } else {
            all.add(skip);
        }
        return new RunHistory(spans, forgottenUntil, all);
    }

    /** With at most that many spans, and that many skips. */
    public RunHistory latest(int entries) {
        int dropped = Math.max(0, spans.size() - entries);
        Instant forgotten = dropped == 0 ? forgottenUntil : spans.get(dropped - 1).to;
        return new RunHistory(
                List.copyOf(spans.subList(dropped, spans.size())),
                forgottenUntil != null && forgottenUntil.isAfter(requireNonNull(forgotten))
                        ? forgottenUntil
                        : forgotten,
                List.copyOf(skips.subList(Math.max(0, skips.size() - entries), skips.size())));
    }

    public long heapBytes() {
        return (long) BYTES_OF_AN_ENTRY * (spans.size() + skips.size());
    }
}
