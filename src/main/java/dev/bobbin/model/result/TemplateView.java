package dev.bobbin.model.result;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.schedule.RunHistory;
import dev.bobbin.model.schedule.Schedule;
import dev.bobbin.model.schedule.ScheduleState;
import dev.bobbin.model.schedule.Skip;
import dev.bobbin.model.schedule.Template;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What users see of a template. It can be applied again as it is.
 *
 * @param definition its fields as they were written
 * @param nextTimes those of its schedule, also while that is paused
 * @param skips the latest ones, newest first
 * @param changed in the answer to a change, whether it made a difference
 * @param filled in the answer to a dry run, the request that its next run would send
 */
public record TemplateView(
        String name,
        String tenant,
        @JsonAnyGetter Map<String, JsonNode> definition,
        int version,
        @Nullable String changedBy,
        Instant changeTime,
        ZoneId effectiveTimeZone,
        boolean paused,
        ScheduleState.@Nullable Pause pause,
        int failuresInARow,
        List<Instant> nextTimes,
        List<Skip> skips,
        @Nullable Boolean changed,
        @Nullable JsonText filled,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {
    public static final int USUAL_COUNT = 5;
    /** In a listing, and in the answer to a change. */
    public static final int FEW_SKIPS = 5;

    /** The fields that a template's request may bring back, and that are ignored there. */
    public static final List<String> READ_ONLY = List.of(
            "tenant",
            "version",
            "changedBy",
            "changeTime",
            "effectiveTimeZone",
            "pause",
            "failuresInARow",
            "nextTimes",
            "skips",
            "changed",
            "filled",
            "warnings");

    /** With {@code count} next times after {@code after}. */
    public static TemplateView of(
            Template template,
            Optional<ScheduleState> state,
            RunHistory history,
            Instant now,
            Instant after,
            int count) {
        Schedule schedule = template.schedule();
        Map<String, JsonNode> definition = new LinkedHashMap<>();
        template.definition().tree().forEachEntry(definition::put);
        List<Skip> skips = new ArrayList<>(history.skips());
        // A pause is recorded when it ends.
        state.filter(current -> current.pause() != null && schedule != null)
                .flatMap(current -> Skip.ofAllDue(requireNonNull(schedule), current, now, Skip.Reason.PAUSED))
                .ifPresent(skips::add);
        Collections.reverse(skips);
        return new TemplateView(
                template.id().name(),
                template.id().tenant(),
                definition,
                template.version(),
                template.changedBy(),
                template.changeTime(),
                template.zone(),
                state.map(ScheduleState::pause).isPresent(),
                state.map(ScheduleState::pause).orElse(null),
                state.map(ScheduleState::failuresInARow).orElse(0),
                schedule == null ? List.of() : schedule.next(after, count),
                skips,
                null,
                null,
                List.of());
    }

    public TemplateView answering(boolean hasChanged, @Nullable JsonText request, List<String> remarks) {
        return new TemplateView(
                name,
                tenant,
                definition,
                version,
                changedBy,
                changeTime,
                effectiveTimeZone,
                paused,
                pause,
                failuresInARow,
                nextTimes,
                skips,
                hasChanged,
                request,
                remarks);
    }
}
