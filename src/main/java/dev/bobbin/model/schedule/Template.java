package dev.bobbin.model.schedule;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.Texts;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stored request.
 *
 * @param id its name, within its tenant
 * @param definition its {@code description}, {@code params}, {@code schedule} and {@code request}, as they were written
 * @param zone the one that its placeholders and its results' folders use
 * @param steps how many its request has
 * @param runBytes about how much heap one waiting run takes
 */
public record Template(
        JobId id,
        int version,
        JsonText definition,
        @Nullable Schedule schedule,
        ZoneId zone,
        int steps,
        long runBytes,
        @Nullable String changedBy,
        Instant changeTime) {
    /** What is left of an id's 80 characters beside a run's time and the suffix of its back-filled rerun. */
    public static final int MAX_NAME = 55;

    private static final DateTimeFormatter RUN_TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    /** With its schedule's state, its alarm and its places in the maps. */
    private static final long BYTES_OF_ANY = 1_200;

    public static JobError notFound(String name) {
        return new JobError(
                ErrorCode.TEMPLATE_NOT_FOUND,
                "No template has the name " + Texts.quote(name) + ". Check the name, or apply the template first.");
    }

    /** The id of the run for one of its schedule's times. */
    public JobId runId(Instant time) {
        return new JobId(id + "." + RUN_TIME.format(time));
    }

    /** Whether its runs wait for one another. */
    public boolean takesTurns() {
        return schedule == null || schedule.overlap() != Schedule.Overlap.ALLOW;
    }

    public String requestType() {
        return definition.tree().path("request").path("type").asText().toLowerCase(Locale.ROOT);
    }

    public Schedule requireSchedule(String toDo) {
        if (schedule == null) {
            throw new JobException(
                    ErrorCode.CONFLICT,
                    "The template " + Texts.quote(id.name()) + " has no schedule to " + toDo
                            + ". Apply it with one first.");
        }
        return schedule;
    }

    public Template asVersion(int number, @Nullable String sender, Instant now) {
        return new Template(id, number, definition, schedule, zone, steps, runBytes, sender, now);
    }

    /** However the two are laid out, and whether or not their schedules spell out a default. */
    public boolean meansTheSameAs(Template other) {
        return Objects.equals(schedule, other.schedule)
                && zone.equals(other.zone)
                && withoutSchedule().equals(other.withoutSchedule());
    }

    private JsonNode withoutSchedule() {
        return definition.as(ObjectNode.class).without("schedule");
    }

    public long heapBytes() {
        return BYTES_OF_ANY + definition.size();
    }
}
