package dev.bobbin.model.schedule;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far a schedule has got. It commits together with each run that it starts, so no time is lost or fired twice.
 *
 * @param decidedUntil every time up to this one has a run or a recorded skip, or lay before the schedule was applied
 * @param lastFailed the nominal time of the latest of the {@code failuresInARow}
 */
public record ScheduleState(
        Instant decidedUntil,
        @Nullable Pause pause,
        int failuresInARow,
        @Nullable Instant lastFailed) {

    /** {@code automatic} if the schedule paused itself after failures. */
    public record Pause(
            Instant time, @Nullable String by, @Nullable String reason, boolean automatic) {}

    public static ScheduleState from(Instant now) {
        return new ScheduleState(now, null, 0, null);
    }

    /** It never moves back, even if the next dispatcher's clock is behind. */
    public ScheduleState decided(Instant time) {
        return time.isAfter(decidedUntil) ? new ScheduleState(time, pause, failuresInARow, lastFailed) : this;
    }

    public ScheduleState paused(Pause made) {
        return new ScheduleState(decidedUntil, made, failuresInARow, lastFailed);
    }

    public ScheduleState failed(Instant time) {
        return new ScheduleState(decidedUntil, pause, failuresInARow + 1, time);
    }

    public ScheduleState recovered() {
        return new ScheduleState(decidedUntil, pause, 0, null);
    }
}
