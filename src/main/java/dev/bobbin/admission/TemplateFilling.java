package dev.bobbin.admission;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.bobbin.admission.placeholders.Bindings;
import dev.bobbin.admission.placeholders.Filler;
import dev.bobbin.admission.placeholders.StepResults;
import dev.bobbin.decide.jobs.Filling;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.schedule.Template;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Fills in templates and steps for the dispatcher, and admits the outcome as any other request. */
final class TemplateFilling implements Filling {
    private final JobAdmission jobs;
    private final PipelineAdmission pipelines;
    private final Tenants tenants;

    TemplateFilling(JobAdmission jobs, PipelineAdmission pipelines, Tenants tenants) {
        this.jobs = jobs;
        this.pipelines = pipelines;
        this.tenants = tenants;
    }

    @Override
    public Action.Submit run(Template template, JsonText params, Instant time, JobId id) {
        return refusingOnly(() -> {
            JsonNode definition = template.definition().tree();
            Tenant tenant = tenants.named(template.id().tenant());
            Bindings bindings = Params.bind(definition.path("params"), params.tree(), time.atZone(template.zone()), id);
            ObjectNode request = ((ObjectNode) definition.get("request"))
                    .put("name", template.id().name());
            return request.path("type").asText().equalsIgnoreCase(RequestTypes.PIPELINE)
                    ? pipelines.admit(tenant, request, bindings)
                    : new Action.Submit(jobs.admit(
                            tenant,
                            new Filler(Map.of(), Admission.MAX_REQUEST_BYTES)
                                    .fill(request, bindings)
                                    .request()));
        });
    }

    @Override
    public JobRequest step(String tenant, JobRequest request, Function<JobId, JsonNode> results) {
        // Outside the guard: a result that Kafka cannot give now must end the term, and not the job.
        Map<JobId, JsonNode> read = Maps.toMap(
                request.lateValues().stream()
                        .flatMap(value -> value.pieces().stream())
                        .flatMap(piece -> Stream.ofNullable(piece.step()))
                        .iterator(),
                results::apply);
        return refusingOnly(() -> {
            JobRequest filled = jobs.admit(
                    tenants.named(tenant),
                    StepResults.filled(
                            request.asSent().as(ObjectNode.class),
                            request.lateValues(),
                            step -> requireNonNull(read.get(step))));
            return filled.sentAs(filled.asSent(), request.late());
        });
    }

    /** Any other exception would stop each dispatcher in turn, at the same stored template. */
    private static <T> T refusingOnly(Supplier<T> filling) {
        try {
            return filling.get();
        } catch (JobException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new JobException(Admission.internalError(e));
        }
    }
}
