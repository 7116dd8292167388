package dev.bobbin.admission;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.BackfillOrder;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.request.TemplateChange;
import dev.bobbin.model.schedule.Moments;
import dev.bobbin.model.schedule.Template;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Admits the requests that name a template. Only the dispatcher can tell whether there is one. */
final class TemplateRequests {
    private static final int MAX_RUNNING = 100;
    private static final int MAX_REASON = 500;

    record TemplateName(@Nullable String template, @Nullable JobId requestId) {}

    record RunFields(
            @Nullable JsonNode params,
            @Nullable String time,
            @Nullable Boolean dryRun) {}

    record BackfillFields(
            @Nullable String from,
            @Nullable String to,
            BackfillOrder.@Nullable Rerun rerun,
            @Nullable Integer maxRunning,
            @Nullable Boolean dryRun) {}

    record PauseFields(@Nullable String reason) {}

    private final TemplateAdmission templates;
    private final EditorTopics editorTopics;

    TemplateRequests(TemplateAdmission templates, EditorTopics editorTopics) {
        this.templates = templates;
        this.editorTopics = editorTopics;
    }

    Action admit(Envelope envelope, String type, ObjectNode request) {
        if (RequestTypes.changesATemplate(type)
                && envelope.origin() instanceof Origin.Kafka record
                && !editorTopics.includes(record.topic())) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    "Requests from " + record.topic() + " can run templates, but not change them. Send this over REST"
                            + " with the role 'editor', or ask the operator to add the topic to bobbin.topics.editor.");
        }
        JsonText asSent = JsonText.of(request);
        if (type.equals(RequestTypes.TEMPLATE)) {
            TemplateChange.Put put = templates.admit(envelope.tenant(), request);
            List<Object> spec = List.of(
                    put.template(),
                    put.draft().definition(),
                    put.pause(),
                    put.dryRun(),
                    requireNonNullElse(put.ifVersion(), -1));
            return new Action.Edit(put, JobRequest.withoutWork(type, spec, asSent));
        }
        List<Class<?>> ownFields =
                switch (type) {
                    case RequestTypes.RUN -> List.of(TemplateName.class, RunFields.class);
                    case RequestTypes.BACKFILL -> List.of(TemplateName.class, BackfillFields.class);
                    case RequestTypes.PAUSE -> List.of(TemplateName.class, PauseFields.class);
                    default -> List.of(TemplateName.class);
                };
        CommonFields.require(
                !(type.equals(RequestTypes.BACKFILL) && request.has("params")),
                "A back-fill repeats the schedule's own runs, so it takes no 'params'. For other values, send a run with a 'time' for each.");
        RequestJson.requireKnownFields(request, type, ownFields);
        JobId id =
                idOf("template", RequestJson.bind(request, TemplateName.class).template(), envelope.tenant());
        if (type.equals(RequestTypes.RUN)) {
            return run(id, RequestJson.bind(request, RunFields.class), asSent);
        }
        if (type.equals(RequestTypes.BACKFILL)) {
            BackfillOrder order = order(id, RequestJson.bind(request, BackfillFields.class));
            return new Action.Backfill(order, JobRequest.withoutWork(type, order, asSent));
        }
        String reason = RequestJson.bind(request, PauseFields.class).reason();
        TemplateChange change =
                switch (type) {
                    case RequestTypes.PAUSE ->
                        new TemplateChange.Pause(id, reason == null ? null : Texts.cap(reason, MAX_REASON));
                    case RequestTypes.RESUME -> new TemplateChange.Resume(id);
                    default -> new TemplateChange.Delete(id);
                };
        return new Action.Edit(change, JobRequest.withoutWork(type, change, asSent));
    }

    private static Action run(JobId id, RunFields fields, JsonText asSent) {
        JsonText params = JsonText.of(Params.checked(fields.params()));
        boolean dryRun = Boolean.TRUE.equals(fields.dryRun());
        List<Object> spec = List.of(id, params, requireNonNullElse(fields.time(), ""), dryRun);
        return new Action.Run(
                id, params, fields.time(), dryRun, JobRequest.withoutWork(RequestTypes.RUN, spec, asSent));
    }

    private static BackfillOrder order(JobId id, BackfillFields fields) {
        if (fields.from() == null || fields.to() == null) {
            throw JobException.invalid("A back-fill needs 'from' and 'to', each " + Moments.FORM + ".");
        }
        int maxRunning = requireNonNullElse(fields.maxRunning(), 1);
        CommonFields.require(
                maxRunning >= 1 && maxRunning <= MAX_RUNNING, "'maxRunning' must be from 1 to " + MAX_RUNNING + ".");
        return new BackfillOrder(
                id,
                fields.from(),
                fields.to(),
                requireNonNullElse(fields.rerun(), BackfillOrder.Rerun.NONE),
                maxRunning,
                Boolean.TRUE.equals(fields.dryRun()));
    }

    static JobId idOf(String field, @Nullable String name, String tenant) {
        if (name == null || !JobId.isValid(name) || new JobId(name).name().length() > Template.MAX_NAME) {
            throw JobException.invalid("'" + field + "' must be the template's name: 1 to " + Template.MAX_NAME
                    + " ASCII letters, digits, '.', '_' or '-', starting with a letter or a digit.");
        }
        if (JobId.tenantNamedBy(name).filter(other -> !other.equals(tenant)).isPresent()) {
            throw new JobException(
                    ErrorCode.FORBIDDEN, Texts.quote(name) + " names another tenant. Use one of your own templates.");
        }
        return new JobId(name).within(tenant);
    }
}
