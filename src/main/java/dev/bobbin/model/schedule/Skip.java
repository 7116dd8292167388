package dev.bobbin.model.schedule;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive times of a schedule that got no run, both ends included.
 *
 * @param time when the last of them was skipped
 * @param count absent beyond {@link #MAX_COUNTED}, so that a year of missed minutes costs no more than an hour of them
 */
public record Skip(Instant from, Instant to, @Nullable Integer count, Reason reason, Instant time) {
    public static final int MAX_COUNTED = 100;

    /** Why they got none. */
    public enum Reason {
        OVERLAP("the previous run had not ended"),
        REPLACED("a later time was due as well"),
        OUTAGE("no dispatcher was running, and catchUp leaves such times out"),
        TOO_OLD("more than catchUpWindow had passed"),
        PAUSED("the schedule was paused"),
        EDITED("the schedule was changed before their turn came"),
        ID_TAKEN("another job has the run's id"),
        @JsonEnumDefaultValue
        OTHER("of something that only a later release can name");

        private final String because;

        Reason(String because) {
            this.because = because;
        }

        @JsonValue
        public String code() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Skip of(Schedule schedule, Instant from, Instant to, Reason reason, Instant now) {
        int count =
                (int) schedule.times().between(from, to).limit(MAX_COUNTED + 1).count();
        return new Skip(from, to, count > MAX_COUNTED ? null : count, reason, now);
    }

    /** The times that are due and undecided, if there are any. */
    public static Optional<Skip> ofAllDue(Schedule schedule, ScheduleState state, Instant now, Reason reason) {
        return schedule.after(state.decidedUntil())
                .filter(first -> !first.isAfter(now))
                .map(first -> of(schedule, first, schedule.lastUpTo(now, first), reason, now));
    }

    Skip followedBy(Skip next) {
        return new Skip(
                from, next.to, count == null || next.count == null ? null : count + next.count, reason, next.time);
    }

    public String describe() {
        return (from.equals(to) ? from : "its times from " + from + " to " + to) + " because " + reason.because;
    }
}
