package dev.bobbin.admission;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.schedule.Moments;
import dev.bobbin.model.schedule.Schedule;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A template's {@code schedule}, as it was sent. */
record ScheduleFields(
        @Nullable String cron,
        @Nullable String timeZone,
        @Nullable String start,
        @Nullable String end,
        Schedule.@Nullable Overlap overlap,
        Schedule.@Nullable CatchUp catchUp,
        @Nullable Duration catchUpWindow,
        @Nullable Integer pauseAfterFailures,
        @Nullable Duration lateAfter) {
    private static final Duration DEFAULT_WINDOW = Duration.ofDays(7);
    private static final Duration DEFAULT_LATE = Duration.ofHours(1);

    static Schedule admit(JsonNode written, ZoneId usualZone, Instant now) {
        if (!(written instanceof ObjectNode fields)) {
            throw JobException.invalid("It must be an object, such as {\"cron\": \"30 2 * * *\"}.");
        }
        RequestJson.requireKnownFields(fields, "a schedule", List.of(ScheduleFields.class));
        return RequestJson.bind(fields, ScheduleFields.class).admitted(usualZone, now);
    }

    private Schedule admitted(ZoneId usualZone, Instant now) {
        if (cron == null) {
            throw JobException.invalid("It needs a 'cron', such as \"30 2 * * *\".");
        }
        ZoneId zone = timeZone == null ? usualZone : zoneNamed(timeZone.strip());
        Schedule schedule = new Schedule(
                CharMatcher.whitespace().trimAndCollapseFrom(cron, ' '),
                zone,
                start == null ? null : Moments.first("start", start, zone),
                end == null ? null : Moments.last("end", end, zone),
                requireNonNullElse(overlap, Schedule.Overlap.QUEUE),
                requireNonNullElse(catchUp, Schedule.CatchUp.ALL),
                requireNonNullElse(catchUpWindow, DEFAULT_WINDOW),
                requireNonNullElse(pauseAfterFailures, 0),
                requireNonNullElse(lateAfter, DEFAULT_LATE));
        CommonFields.require(
                schedule.times().after(now).isPresent(),
                "The cron " + Texts.quote(cron) + " never fires. Check its day and its month.");
        CommonFields.require(
                schedule.start() == null || schedule.after(Instant.EPOCH).isPresent(),
                "The cron has no time from 'start' to 'end'. Check those two.");
        CommonFields.require(
                CommonFields.isTimeout(catchUpWindow), "'catchUpWindow' must be from 1 second to 365 days.");
        CommonFields.require(CommonFields.isTimeout(lateAfter), "'lateAfter' must be from 1 second to 365 days.");
        CommonFields.require(schedule.pauseAfterFailures() >= 0, "'pauseAfterFailures' cannot be negative.");
        return schedule;
    }

    private static ZoneId zoneNamed(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            String guess = name.matches("[A-Z]{2,4}")
                    ? "Abbreviations are ambiguous."
                    : "Did you mean '" + Suggestions.nearest(name, ZoneId.getAvailableZoneIds()) + "'?";
            throw JobException.invalid("The timeZone " + Texts.quote(name) + " is not known. " + guess
                    + " Use a name such as Europe/Zurich or UTC.");
        }
    }
}
