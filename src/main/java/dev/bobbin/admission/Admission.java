package dev.bobbin.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.Texts;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Naming;
import dev.bobbin.tenant.ConfSettings;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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

    static final JobError TOO_LARGE = new JobError(
            ErrorCode.REQUEST_TOO_LARGE,
            "The request is too large: the limit is 256 KB. Name folders or globs instead of many files, or split it into several jobs.");

    private static final Logger LOG = Logger.getLogger(Admission.class);
    static final String CANCEL = "cancel";
    private static final String RERUN = "rerun";
    private static final Duration DEFAULT_TIMEOUT = Duration.ofHours(24);
    private static final int DEFAULT_ATTEMPTS = 3;
    /** Paths grow when they are qualified; this keeps a job's ledger record well under the topic's limit. */
    private static final int MAX_SPEC_BYTES = 2 * 1024 * 1024;

    record CancelFields(@Nullable JobId jobId, @Nullable JobId requestId) {}

    record RerunFields(
            @Nullable JobId jobId,
            @Nullable JobId requestId,
            @Nullable Boolean downstream,
            @Nullable Boolean force) {}

    private final JobTypes types;
    private final List<String> typeNames;
    private final ConfSettings allowedConf;
    private final boolean hasCluster;
    private final Tenants tenants;

    public Admission(JobTypes types, ConfSettings settings, Hadoop hadoop, Tenants tenants) {
        this.types = types;
        this.typeNames = Stream.concat(types.names().stream(), Stream.of(CANCEL, RERUN, OperatorRequests.MAINTENANCE))
                .toList();
        this.allowedConf = settings;
        this.hasCluster = hadoop.hasCluster();
        this.tenants = tenants;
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
                type = ABANDON.equals(envelope.implied().get("type")) ? ABANDON : typeOf(request);
                if (error == null) {
                    return command(envelope, requestId, type, action(envelope, type, request));
                }
            }
        } catch (JobException e) {
            error = requireNonNullElse(error, e.error());
        } catch (RuntimeException e) {
            LOG.error("A request could not be checked", e);
            error = new JobError(
                    ErrorCode.INTERNAL_ERROR,
                    "Bobbin failed while checking the request: " + e + ". Report this with the service's log.");
        }
        boolean mayRepeat = request != null && requestId != null && type != null && envelope.refusal() == null;
        return command(
                envelope,
                requestId,
                ABANDON.equals(type) ? null : type,
                new Action.Reject(
                        requireNonNull(error),
                        request == null ? Naming.NONE : CommonFields.namingIn(request),
                        mayRepeat ? JsonText.of(requireNonNull(request)) : null));
    }

    private static Command command(
            Envelope envelope, @Nullable String requestId, @Nullable String type, Action action) {
        return new Command(envelope.tenant(), envelope.origin(), envelope.raw(), requestId, type, action);
    }

    /**
     * One rule for every type: two requests are the same if they have the same fields, or if they mean the same now. Both
     * are read by this release, so nothing that is stored depends on a release's defaults.
     */
    public boolean isRepeat(String tenant, JsonText first, JsonText again) {
        if (first.equals(again)) {
            return true;
        }
        try {
            ObjectNode one = first.as(ObjectNode.class);
            ObjectNode other = again.as(ObjectNode.class);
            Optional<JobType<?>> type = types.find(typeOf(one));
            return type.isPresent() && typeOf(one).equals(typeOf(other)) && isRepeat(tenant, type.get(), one, other);
        } catch (JobException e) {
            return false;
        }
    }

    private boolean isRepeat(String tenant, JobType<?> type, ObjectNode one, ObjectNode other) {
        List<Class<?>> records = List.of(type.specClass(), CommonFields.class);
        RequestJson.requireKnownFields(other, type.name(), records);
        return records.stream()
                        .allMatch(fields -> RequestJson.bind(one, fields).equals(RequestJson.bind(other, fields)))
                || job(tenants.named(tenant), type, one).meansTheSameAs(job(tenants.named(tenant), type, other));
    }

    private static void imply(ObjectNode request, String field, String value) {
        String sent = request.hasNonNull(field) ? request.get(field).asText() : value;
        if (!(field.equals("type") ? sent.equalsIgnoreCase(value) : sent.equals(value))) {
            throw JobException.invalid("This address means " + field + " " + Texts.quote(value)
                    + ", but the request has " + Texts.quote(sent) + ". Leave the field out.");
        }
        request.put(field, value);
    }

    private String typeOf(ObjectNode request) {
        if (!request.path("type").isTextual()) {
            throw JobException.invalid("The request needs a 'type': one of " + String.join(", ", typeNames) + ".");
        }
        String type = request.get("type").asText();
        String name = type.toLowerCase(Locale.ROOT);
        if (!typeNames.contains(name)) {
            throw JobException.invalid("Unknown type " + Texts.quote(type) + ". Did you mean '"
                    + Suggestions.nearest(name, typeNames) + "'? The types are " + String.join(", ", typeNames) + ".");
        }
        return name;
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
        return new Action.Submit(job(tenants.named(tenant), types.find(type).orElseThrow(), request));
    }

    private static JobId target(@Nullable JobId jobId, String type) {
        if (jobId == null) {
            throw JobException.invalid("A " + type + " request needs 'jobId': the id of the job to " + type + ".");
        }
        return jobId;
    }

    private <S> JobRequest job(Tenant tenant, JobType<S> type, ObjectNode request) {
        RequestJson.requireKnownFields(request, type.name(), List.of(type.specClass(), CommonFields.class));
        CommonFields common = RequestJson.bind(request, CommonFields.class);
        common.check();
        S spec = type.admit(RequestJson.bind(request, type.specClass()), tenant);
        JsonText specJson = JsonText.of(spec);
        if (specJson.size() > MAX_SPEC_BYTES) {
            throw new JobException(TOO_LARGE);
        }
        Map<String, String> conf = requireNonNullElse(common.conf(), Map.of());
        allowedConf.check(type.checkConf(conf, tenant));
        List<JobId> after = new ArrayList<>(requireNonNullElse(common.after(), List.of()));
        Optional<JobId> inputFrom = type.inputFrom(spec).map(id -> id.within(tenant.name()));
        inputFrom.ifPresent(after::add);
        return new JobRequest(
                type.name(),
                common.name(),
                engine(common.engine(), type),
                tenant.admitQueue(common.queue()),
                requireNonNullElse(common.priority(), 0),
                requireNonNullElse(common.labels(), Map.of()),
                conf,
                requireNonNullElse(common.timeout(), DEFAULT_TIMEOUT),
                requireNonNullElse(common.maxAttempts(), type.runsUsersCode() ? 1 : DEFAULT_ATTEMPTS),
                after.stream().map(id -> id.within(tenant.name())).distinct().toList(),
                inputFrom.orElse(null),
                type.claim(spec, tenant, conf).orElse(null),
                specJson,
                JsonText.of(request));
    }

    private EngineKind engine(@Nullable EngineKind asked, JobType<?> type) {
        if (asked == EngineKind.LOCAL && hasCluster && type.runsUsersCode()) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    "A " + type.name() + " job runs on the cluster, never beside the service. Leave 'engine' out.");
        }
        if (asked == EngineKind.YARN && !hasCluster) {
            throw JobException.invalid("This service has no cluster. Leave 'engine' out, or start it with --cluster.");
        }
        boolean settled = asked == null || (asked == EngineKind.AUTO && (!hasCluster || type.runsUsersCode()));
        return settled ? (hasCluster ? EngineKind.YARN : EngineKind.LOCAL) : requireNonNull(asked);
    }
}
