package dev.bobbin.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.bobbin.admission.placeholders.Bindings;
import dev.bobbin.admission.placeholders.Filler;
import dev.bobbin.admission.placeholders.StepResults;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.InputFrom;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Occasion;
import dev.bobbin.model.request.PipelineSpec;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.request.Step;
import dev.bobbin.tenant.Tenant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Admits a pipeline with all of its steps, or refuses it whole. */
final class PipelineAdmission {
    static final int MAX_STEPS = 100;

    private static final long MAX_HEAP_BYTES = 4 << 20;
    private static final Pattern STEP_ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0," + (Step.MAX_ID - 1) + "}");

    record PipelineFields(@Nullable JsonNode steps) {}

    private record StepFields(@Nullable String id) {}

    private final JobAdmission jobs;
    private final ZoneId usualZone;

    PipelineAdmission(JobAdmission jobs, ZoneId usualZone) {
        this.jobs = jobs;
        this.usualZone = usualZone;
    }

    /** One that was sent as it is. Its time is now, and it is stored as it was sent, by which a repeat is known. */
    Action.Submit admit(Tenant tenant, ObjectNode request, JobId id) {
        ZonedDateTime now = ZonedDateTime.now(usualZone).truncatedTo(ChronoUnit.SECONDS);
        Action.Submit filled = admit(tenant, request, Bindings.withoutParams(now, id));
        return new Action.Submit(
                filled.request().sentAs(JsonText.of(request), null), filled.steps(), filled.occasion());
    }

    boolean isRepeat(Tenant tenant, ObjectNode one, ObjectNode other) {
        if (one.equals(other)) {
            return true;
        }
        Bindings any = Bindings.withoutParams(ZonedDateTime.now(usualZone), new JobId("p").within(tenant.name()));
        Action.Submit first = admit(tenant, one, any);
        Action.Submit again = admit(tenant, other, any);
        return first.request().meansTheSameAs(again.request())
                && first.steps().size() == again.steps().size()
                && IntStream.range(0, first.steps().size()).allMatch(index -> {
                    Step step = first.steps().get(index);
                    return step.id().equals(again.steps().get(index).id())
                            && step.request()
                                    .meansTheSameAs(again.steps().get(index).request());
                });
    }

    Action.Submit admit(Tenant tenant, ObjectNode request, Bindings bindings) {
        RequestJson.requireKnownFields(
                request, RequestTypes.PIPELINE, List.of(PipelineFields.class, CommonFields.class));
        Map<String, ObjectNode> written = stepsOf(request);
        Map<String, JobId> ids = Maps.toMap(written.keySet(), step -> Step.jobId(bindings.runId(), step));
        ObjectNode own = request.objectNode().setAll(request);
        own.remove("steps");
        ObjectNode pipeline = new Filler(Map.of(), Admission.MAX_REQUEST_BYTES)
                .fill(own, bindings)
                .request();
        CommonFields common = RequestJson.bind(pipeline, CommonFields.class);
        common.check();

        List<StepDraft> drafts = draft(written, ids, pipeline, bindings);
        Map<JobId, Step> steps = new LinkedHashMap<>();
        long bytes = 0;
        for (StepDraft draft : StepDraft.inOrder(drafts)) {
            JobRequest admitted = inStep(draft.id(), () -> admit(tenant, draft, steps, common.name()));
            steps.put(ids.get(draft.id()), new Step(draft.id(), draft.after(), admitted));
            bytes += admitted.heapBytes();
            if (bytes > MAX_HEAP_BYTES) {
                throw new JobException(
                        ErrorCode.REQUEST_TOO_LARGE,
                        "With their paths, labels and links spelled out, the steps take more than 4 MB. Split the pipeline.");
            }
        }
        drafts.stream().map(StepDraft::written).forEach(pipeline.putArray("steps")::add);
        return new Action.Submit(
                new JobRequest(
                        RequestTypes.PIPELINE,
                        common.name(),
                        EngineKind.LOCAL,
                        tenant.admitQueue(common.queue()),
                        requireNonNullElse(common.priority(), 0),
                        requireNonNullElse(common.labels(), Map.of()),
                        Map.of(),
                        // Each step has a timeout of its own.
                        requireNonNullElse(common.timeout(), JobRequest.LONGEST_TIMEOUT),
                        1,
                        common.awaitedJobs(tenant, Optional.empty()),
                        null,
                        null,
                        JsonText.of(new PipelineSpec(bindings.runId())),
                        JsonText.of(pipeline),
                        common.awaitedData(tenant),
                        null),
                List.copyOf(steps.values()),
                Occasion.at(bindings.time()));
    }

    /** By id, in the order of writing. */
    static Map<String, ObjectNode> stepsOf(ObjectNode request) {
        JsonNode steps = request.path("steps");
        if (!steps.isArray() || steps.isEmpty() || !steps.valueStream().allMatch(JsonNode::isObject)) {
            throw JobException.invalid("A pipeline needs 'steps': a list of requests, each with an 'id' and a 'type'.");
        }
        CommonFields.require(
                steps.size() <= MAX_STEPS,
                "A pipeline has at most " + MAX_STEPS + " steps. Split it into several, and link them with 'after'.");
        Map<String, ObjectNode> byId = new LinkedHashMap<>();
        for (JsonNode step : steps) {
            String id = step.path("id").asText("");
            CommonFields.require(
                    STEP_ID.matcher(id).matches(),
                    "Step " + (byId.size() + 1) + " needs an 'id' of 1 to " + Step.MAX_ID
                            + " ASCII letters, digits, '_' or '-', starting with a letter or a digit.");
            CommonFields.require(
                    byId.put(id, (ObjectNode) step) == null,
                    "Two steps have the id " + Texts.quote(id) + ". Rename one.");
        }
        return byId;
    }

    private List<StepDraft> draft(
            Map<String, ObjectNode> written, Map<String, JobId> ids, ObjectNode pipeline, Bindings bindings) {
        Filler filler = new Filler(ids, Admission.MAX_REQUEST_BYTES);
        List<StepDraft> drafts = new ArrayList<>();
        written.forEach((id, step) -> drafts.add(inStep(id, () -> {
            JobType<?> type = jobs.typeOf(step);
            RequestJson.requireKnownFields(
                    step, type.name(), List.of(StepFields.class, type.specClass(), CommonFields.class));
            CommonFields.require(!step.hasNonNull("requestId"), "Its job id is PIPELINE.STEP. Remove 'requestId'.");
            String previous =
                    drafts.isEmpty() ? null : drafts.get(drafts.size() - 1).id();
            return StepDraft.of(
                    id, filler.fill(step, bindings.forStep(requireNonNull(ids.get(id)))), previous, ids, pipeline);
        })));
        return drafts;
    }

    private JobRequest admit(Tenant tenant, StepDraft draft, Map<JobId, Step> earlier, @Nullable String pipelineName) {
        JobRequest request = jobs.admit(
                tenant,
                StepResults.sampled(
                        draft.request(),
                        draft.late(),
                        step -> jobs.sampleResultOf(
                                requireNonNull(earlier.get(step)).request())));
        CommonFields.require(
                pipelineName == null || !pipelineName.equals(request.name()),
                "It has its pipeline's name, so each would wait for the other. Remove its 'name'.");
        Optional.ofNullable(request.inputFrom())
                .map(earlier::get)
                .flatMap(source -> InputFrom.refusalOf(
                        new JobId(source.id()), source.request().type()))
                .ifPresent(error -> {
                    throw new JobException(error);
                });
        return draft.late().isEmpty() ? request : request.sentAs(JsonText.of(draft.request()), draft.late());
    }

    private static <T> T inStep(String id, Supplier<T> checks) {
        return RequestJson.within("Step '" + id + "'", checks);
    }
}
