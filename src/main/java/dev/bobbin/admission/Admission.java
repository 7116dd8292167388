package dev.bobbin.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.decide.jobs.Filling;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.request.Naming;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.tenant.ConfSettings;
import dev.bobbin.tenant.Tenants;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The one path from a request's bytes to a command, for Kafka and REST. The dispatcher takes it, and it does no I/O. */
@Singleton
public final class Admission {
    public static final int MAX_REQUEST_BYTES = 256 * 1024;

    /** Only REST implies this type, and only for an admin. */
    public static final String ABANDON = "abandon";

    public static final JobError TOO_LARGE = new JobError(
            ErrorCode.REQUEST_TOO_LARGE,
            "The request is too large: the limit is 256 KB. Name folders or globs instead of many files, or split it into several jobs.");

    private static final Logger LOG = Logger.getLogger(Admission.class);
    static final String CANCEL = "cancel";
    private static final String RERUN = "rerun";

    record CancelFields(@Nullable JobId jobId, @Nullable JobId requestId) {}

    record RerunFields(
            @Nullable JobId jobId,
            @Nullable JobId requestId,
            @Nullable Boolean downstream,
            @Nullable Boolean force) {}

    private final List<String> typeNames;
    private final Tenants tenants;
    private final JobAdmission jobs;
    private final PipelineAdmission pipelines;
    private final TemplateFilling filling;
    private final TemplateRequests templates;

    public Admission(
            JobTypes types,
            ConfSettings settings,
            Hadoop hadoop,
            Tenants tenants,
            ZoneSettings zone,
            EditorTopics editorTopics) {
        this.typeNames = Stream.of(
                        types.names(), RequestTypes.ALL, List.of(CANCEL, RERUN, OperatorRequests.MAINTENANCE))
                .flatMap(List::stream)
                .toList();
        this.tenants = tenants;
        this.jobs = new JobAdmission(types, settings, hadoop.hasCluster());
        this.pipelines = new PipelineAdmission(jobs, zone.timeZone());
        this.filling = new TemplateFilling(jobs, pipelines, tenants);
        this.templates = new TemplateRequests(new TemplateAdmission(jobs, filling, zone.timeZone()), editorTopics);
    }

    public Filling filling() {
        return filling;
    }

    /** Never throws: a bad request becomes a command to reject it. */
    public Command admit(Envelope envelope) {
        String requestId = null;
        String type = null;
        ObjectNode request = null;
        JobError error = envelope.refusal();
        try {
            if (error == null || error.code() != ErrorCode.REQUEST_TOO_LARGE) {
                request = Wrappers.requestIn(envelope.raw());
                JsonNode id = request.path("requestId");
                requestId = id.isValueNode() && !id.isNull() ? Texts.cap(id.asText(), 200) : null;
                for (Map.Entry<String, String> field : envelope.implied().entrySet()) {
                    imply(request, field.getKey(), field.getValue());
                }
                type = ABANDON.equals(envelope.implied().get("type"))
                        ? ABANDON
                        : RequestJson.typeOf(request, typeNames);
                if (error == null) {
                    return command(envelope, requestId, type, action(envelope, type, request));
                }
            }
        } catch (JobException e) {
            error = requireNonNullElse(error, e.error());
        } catch (RuntimeException e) {
            error = internalError(e);
        }
        boolean mayRepeat = request != null && requestId != null && type != null && envelope.refusal() == null;
        return command(
                envelope,
                requestId,
                ABANDON.equals(type) ? null : type,
                new Action.Reject(
                        requireNonNull(error),
                        request == null ? Naming.NONE : CommonFields.namingIn(request),
                        mayRepeat ? JsonText.of(requireNonNull(request)) : null,
                        request != null && request.path("dryRun").asBoolean()));
    }

    static JobError internalError(RuntimeException fault) {
        LOG.error("A request could not be checked", fault);
        return new JobError(
                ErrorCode.INTERNAL_ERROR,
                "Bobbin failed while checking the request: " + fault + ". Report this with the service's log.");
    }

    private static Command command(
            Envelope envelope, @Nullable String requestId, @Nullable String type, Action action) {
        return new Command(envelope.tenant(), envelope.origin(), envelope.raw(), requestId, type, action);
    }

    /** One rule for every type: two requests are the same if they have the same fields, or if they mean the same now. */
    public boolean isRepeat(String tenant, JsonText first, JsonText again) {
        if (first.equals(again)) {
            return true;
        }
        try {
            ObjectNode one = first.as(ObjectNode.class);
            ObjectNode other = again.as(ObjectNode.class);
            String type = RequestJson.typeOf(one, typeNames);
            return type.equals(RequestJson.typeOf(other, typeNames))
                    && (type.equals(RequestTypes.PIPELINE)
                            ? pipelines.isRepeat(tenants.named(tenant), one, other)
                            : jobs.isRepeat(tenants.named(tenant), one, other));
        } catch (JobException e) {
            return false;
        }
    }

    private static void imply(ObjectNode request, String field, String value) {
        String sent = request.hasNonNull(field) ? request.get(field).asText() : value;
        if (!(field.equals("type") ? sent.equalsIgnoreCase(value) : sent.equals(value))) {
            throw JobException.invalid("This address means " + field + " " + Texts.quote(value)
                    + ", but the request has " + Texts.quote(sent) + ". Leave the field out.");
        }
        request.put(field, value);
    }

    private Action action(Envelope envelope, String type, ObjectNode request) {
        String tenant = envelope.tenant();
        if (request.path("requestId").asText().contains("~")) {
            throw JobException.invalid("'requestId' cannot hold '~'. Leave the tenant out: Bobbin adds it.");
        }
        Optional<Action> ofManyJobs = OperatorRequests.action(envelope, type, request);
        if (ofManyJobs.isPresent()) {
            return ofManyJobs.get();
        }
        if (type.equals(CANCEL) || type.equals(ABANDON)) {
            RequestJson.requireKnownFields(request, type, List.of(CancelFields.class));
            JobId target = target(RequestJson.bind(request, CancelFields.class).jobId(), type)
                    .within(tenant);
            return type.equals(CANCEL) ? new Action.Cancel(target) : new Action.Abandon(target);
        }
        if (type.equals(RERUN)) {
            RequestJson.requireKnownFields(request, type, List.of(RerunFields.class));
            RerunFields fields = RequestJson.bind(request, RerunFields.class);
            JobId target = target(fields.jobId(), type).within(tenant);
            boolean downstream = requireNonNullElse(fields.downstream(), false);
            boolean force = requireNonNullElse(fields.force(), false);
            return new Action.Rerun(target, downstream, force);
        }
        if (type.equals(RequestTypes.PIPELINE)) {
            JobId requestId = RequestJson.bind(request, CancelFields.class).requestId();
            return pipelines.admit(
                    tenants.named(tenant),
                    request,
                    Command.jobIdOf(tenant, envelope.origin(), requestId == null ? null : requestId.value()));
        }
        return RequestTypes.runsWork(type)
                ? new Action.Submit(jobs.admit(tenants.named(tenant), request))
                : templates.admit(envelope, type, request);
    }

    private static JobId target(@Nullable JobId jobId, String type) {
        if (jobId == null) {
            throw JobException.invalid("A " + type + " request needs 'jobId': the id of the job to " + type + ".");
        }
        return jobId;
    }
}
