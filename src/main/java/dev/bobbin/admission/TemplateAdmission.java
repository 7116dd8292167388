package dev.bobbin.admission;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.request.TemplateChange;
import dev.bobbin.model.result.TemplateView;
import dev.bobbin.model.schedule.Schedule;
import dev.bobbin.model.schedule.Template;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Admits a template. It fills in and admits a run, so that an error comes now and not when the schedule fires. */
final class TemplateAdmission {
    private static final int MAX_DESCRIPTION = 1_000;

    record TemplateFields(
            @Nullable String name,
            @Nullable String description,
            @Nullable JsonNode params,
            @Nullable JsonNode schedule,
            @Nullable JsonNode request,
            @Nullable Boolean paused,
            @Nullable Boolean dryRun,
            @Nullable Integer ifVersion,
            @Nullable JobId requestId) {}

    private final List<String> typeNames;
    private final TemplateFilling filling;
    private final ZoneId usualZone;

    TemplateAdmission(JobAdmission jobs, TemplateFilling filling, ZoneId usualZone) {
        this.typeNames = Stream.concat(jobs.typeNames().stream(), Stream.of(RequestTypes.PIPELINE))
                .toList();
        this.filling = filling;
        this.usualZone = usualZone;
    }

    TemplateChange.Put admit(String tenant, ObjectNode sent) {
        ObjectNode own = sent.objectNode().setAll(sent);
        CommonFields.require(
                sent.path("tenant").asText(tenant).equals(tenant),
                "The template names the tenant "
                        + Texts.quote(sent.path("tenant").asText()) + ", but was sent for " + Texts.quote(tenant)
                        + ". Send it for that tenant, or remove 'tenant'.");
        own.remove(TemplateView.READ_ONLY);
        Stream.of(ScheduleFields.class.getRecordComponents())
                .map(RecordComponent::getName)
                .forEach(field ->
                        CommonFields.require(!own.has(field), "'" + field + "' belongs in 'schedule'. Move it there."));
        RequestJson.requireKnownFields(own, RequestTypes.TEMPLATE, List.of(TemplateFields.class));
        TemplateFields fields = RequestJson.bind(own, TemplateFields.class);
        JobId id = TemplateRequests.idOf("name", fields.name(), tenant);
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        ObjectNode params = Params.checked(fields.params());
        Schedule schedule = own.hasNonNull("schedule")
                ? RequestJson.within("'schedule'", () -> ScheduleFields.admit(own.get("schedule"), usualZone, now))
                : null;
        if (!(fields.request() instanceof ObjectNode request)) {
            throw JobException.invalid("A template needs 'request': the job or the pipeline that it runs.");
        }
        checkRequest(id, request, params, schedule != null);
        boolean pause = Boolean.TRUE.equals(fields.paused());
        CommonFields.require(!pause || schedule != null, "Only a schedule can be paused. Add one, or remove 'paused'.");
        CommonFields.require(
                fields.description() == null || fields.description().length() <= MAX_DESCRIPTION,
                "'description' may have at most " + MAX_DESCRIPTION + " characters.");
        CommonFields.require(
                fields.ifVersion() == null || fields.ifVersion() >= 0,
                "'ifVersion' must be the version to replace, or 0 for a new template.");

        ObjectNode definition = own.objectNode();
        Stream.of("description", "params", "schedule", "request")
                .filter(field -> own.hasNonNull(field) && !own.get(field).equals(own.objectNode()))
                .forEach(field -> definition.set(field, own.get(field)));
        JsonText text = JsonText.of(definition);
        ZoneId zone = schedule == null ? usualZone : schedule.zone();
        int steps = request.path("steps").size();
        Instant time = schedule == null ? now : schedule.after(now).orElse(now);
        Optional<Action.Submit> run = RequestJson.within(
                "'request'",
                () -> tryOut(new Template(id, 0, text, schedule, zone, steps, 0, null, now), request, params, time));
        long runBytes =
                run.map(TemplateAdmission::heapBytesOf).orElse(JobRequest.heapBytesFor(text.size()) * (1 + steps));
        return new TemplateChange.Put(
                new Template(id, 0, text, schedule, zone, steps, runBytes, null, now),
                pause,
                Boolean.TRUE.equals(fields.dryRun()),
                fields.ifVersion(),
                run.map(submit -> submit.request().asSent()).orElse(null),
                params.propertyStream()
                        .filter(param -> param.getValue().toString().contains("{{"))
                        .map(param -> "The default of '" + param.getKey()
                                + "' is used as it is written. A placeholder is filled in only in 'request'.")
                        .toList());
    }

    private void checkRequest(JobId id, ObjectNode request, ObjectNode params, boolean isScheduled) {
        String type = RequestJson.within("'request'", () -> RequestJson.typeOf(request, typeNames));
        CommonFields.require(
                !request.hasNonNull("requestId"), "Each run has an id of its own. Remove 'requestId' from 'request'.");
        CommonFields.require(
                !request.hasNonNull("name") || request.get("name").asText().equals(id.name()),
                "Each run has its template's name. Remove 'name' from 'request'; a pipeline's steps can have their own.");
        if (!isScheduled) {
            return;
        }
        List<String> required = Params.requiredAmong(params);
        CommonFields.require(
                required.isEmpty(),
                "A scheduled run gives no parameters, so " + String.join(" and ", required)
                        + " must have a default in 'params'.");
        Map<String, ObjectNode> steps =
                type.equals(RequestTypes.PIPELINE) ? PipelineAdmission.stepsOf(request) : Map.of();
        steps.forEach((step, fields) -> {
            CommonFields.require(
                    id.name().length() + step.length() < Template.MAX_NAME,
                    "The template's name and the step id " + Texts.quote(step) + " may have " + (Template.MAX_NAME - 1)
                            + " characters together, since both go into a job's id. Shorten one.");
            // One fixed job cannot serve every run, so this is a mistyped step.
            Stream.of(fields.path("after"), fields.path("inputFrom"))
                    .flatMap(link -> link.isArray() ? link.valueStream() : Stream.of(link))
                    .filter(link -> link.isTextual() && !link.asText().contains("{{"))
                    .map(JsonNode::asText)
                    .forEach(link -> CommonFields.require(
                            steps.containsKey(link),
                            "Step '" + step + "' waits for " + Texts.quote(link)
                                    + ", which is not a step. Did you mean '"
                                    + Suggestions.nearest(link, steps.keySet()) + "'?"));
        });
    }

    /**
     * Empty if a parameter has no default. Such a template is tried with two made-up values, and refused only for a
     * fault that cannot be theirs.
     */
    private Optional<Action.Submit> tryOut(Template template, ObjectNode request, ObjectNode params, Instant time) {
        List<String> required = Params.requiredAmong(params);
        Function<String, Action.Submit> run = value -> filling.run(
                template,
                JsonText.of(Maps.toMap(required, name -> value)),
                time,
                template.schedule() == null
                        ? new JobId("RUN-ID").within(template.id().tenant())
                        : template.runId(time));
        if (required.isEmpty()) {
            return Optional.of(run.apply(""));
        }
        Optional<JobError> fault = faultOf(() -> run.apply("1"));
        if (fault.isPresent() && fault.equals(faultOf(() -> run.apply("2")))) {
            String message = fault.get().message();
            boolean mayBeTheirs = Stream.concat(
                            Stream.of(request), request.path("steps").valueStream())
                    .flatMap(JsonNode::propertyStream)
                    .anyMatch(field -> !field.getKey().equals("steps")
                            && message.contains(field.getKey())
                            && required.stream()
                                    .anyMatch(
                                            name -> field.getValue().toString().contains("params." + name)));
            if (!mayBeTheirs || message.contains("Unknown ")) {
                throw new JobException(fault.get());
            }
        }
        return Optional.empty();
    }

    private static Optional<JobError> faultOf(Supplier<Action.Submit> run) {
        try {
            requireNonNull(run.get());
            return Optional.empty();
        } catch (JobException e) {
            return Optional.of(e.error());
        }
    }

    private static long heapBytesOf(Action.Submit run) {
        return run.request().heapBytes()
                + run.steps().stream()
                        .mapToLong(step -> step.request().heapBytes())
                        .sum();
    }
}
