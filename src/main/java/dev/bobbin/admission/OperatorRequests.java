package dev.bobbin.admission;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.request.Origin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Admits the requests that are about many jobs at once: cancelling by filter, and maintenance. */
public final class OperatorRequests {
    public static final String MAINTENANCE = "maintenance";

    private static final int MAX_REASON = 200;

    record CancelManyFields(
            @Nullable Map<String, List<String>> where,
            @Nullable Boolean all,
            @Nullable Boolean dryRun,
            @Nullable JobId requestId) {}

    record MaintenanceFields(
            @Nullable Boolean paused,
            @Nullable String reason,
            @Nullable JobId requestId) {}

    private OperatorRequests() {}

    /** Empty for any other request. */
    static Optional<Action> action(Envelope envelope, String type, ObjectNode request) {
        if (type.equals(MAINTENANCE)) {
            return Optional.of(maintenance(envelope, request));
        }
        return type.equals(Admission.CANCEL) && (request.hasNonNull("where") || request.hasNonNull("all"))
                ? Optional.of(cancelMany(envelope.tenant(), request))
                : Optional.empty();
    }

    private static Action cancelMany(String tenant, ObjectNode request) {
        RequestJson.requireKnownFields(request, "a cancel by filter", List.of(CancelManyFields.class));
        CancelManyFields fields = RequestJson.bind(request, CancelManyFields.class);
        Map<String, List<String>> where = requireNonNullElse(fields.where(), Map.of());
        ListQuery query = ListQuery.ofFilters(where);
        // A listing ignores an empty filter. Here that would let a script's unset variable cancel everything.
        where.forEach((filter, values) -> {
            if (values.isEmpty() || values.stream().anyMatch(String::isBlank)) {
                throw JobException.invalid("The filter " + Texts.quote(filter)
                        + " is empty, so nothing was cancelled. Give it a value, or leave it out.");
            }
        });
        if (where.isEmpty() && !requireNonNullElse(fields.all(), false)) {
            throw JobException.invalid("No filter was given, so nothing was cancelled. Add one, such as name or"
                    + " status, or set all=true to cancel every job.");
        }
        return new Action.CancelMany(query.filter(tenant::equals)::matches, requireNonNullElse(fields.dryRun(), false));
    }

    /** The REST addresses that imply the type have asked for an admin, and {@link TopicGrants} checks a topic. */
    private static Action maintenance(Envelope envelope, ObjectNode request) {
        if (!(envelope.origin() instanceof Origin.Kafka)
                && !MAINTENANCE.equals(envelope.implied().get("type"))) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    "Maintenance is for admins. Use POST /api/dispatch/pause and /resume, or `bobbin maintenance`.");
        }
        RequestJson.requireKnownFields(request, MAINTENANCE, List.of(MaintenanceFields.class));
        MaintenanceFields fields = RequestJson.bind(request, MaintenanceFields.class);
        Boolean paused = fields.paused();
        String reason = requireNonNullElse(fields.reason(), "").strip();
        if (paused == null) {
            throw JobException.invalid("A maintenance request needs 'paused': true or false.");
        }
        if (reason.length() > MAX_REASON || reason.chars().anyMatch(Character::isISOControl)) {
            throw JobException.invalid("'reason' must be one line of at most " + MAX_REASON + " characters.");
        }
        return new Action.SetMaintenance(paused, reason.isEmpty() ? null : reason);
    }
}
