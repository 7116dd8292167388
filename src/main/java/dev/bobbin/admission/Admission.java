package dev.bobbin.admission;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.hadoop.Hadoop;
import dev.bobbin.job.Action;
import dev.bobbin.job.Command;
import dev.bobbin.job.EngineKind;
import dev.bobbin.job.ErrorCode;
import dev.bobbin.job.JobError;
import dev.bobbin.job.JobException;
import dev.bobbin.job.JobId;
import dev.bobbin.job.JobRequest;
import dev.bobbin.job.Json;
import dev.bobbin.job.Origin;
import dev.bobbin.job.RawRequest;
import dev.bobbin.job.Texts;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.tenant.ConfSettings;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The one path from a request's bytes to a command, for Kafka and REST. It does no I/O. */
@Singleton
public final class Admission {
    public static final int MAX_REQUEST_BYTES = 256 * 1024;

    private static final Logger LOG = Logger.getLogger(Admission.class);
    private static final String CANCEL = "cancel";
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
    private final Set<String> allowedConf;
    private final boolean hasCluster;
    private final Tenants tenants;

    public Admission(JobTypes types, ConfSettings settings, Hadoop hadoop, Tenants tenants) {
        this.types = types;
        this.typeNames =
                Stream.concat(types.names().stream(), Stream.of(CANCEL, RERUN)).toList();
        this.allowedConf = new TreeSet<>(settings.allowed().orElse(Set.of()));
        this.hasCluster = hadoop.hasCluster();
        this.tenants = tenants;
    }

    /**
     * Never throws: a bad request becomes a command to reject it.
     *
     * @param tenant as the topic or the caller's role says
     * @param implied the fields that a REST path stands for
     */
    public Command admit(String tenant, Origin origin, RawRequest sent, Map<String, String> implied) {
        MaskedRequest masked = MaskedRequest.of(sent);
        RawRequest raw = masked.raw();
        String requestId = null;
        String type = null;
        JobError error;
        try {
            byte[] bytes = sent.value();
            if (bytes != null && bytes.length > MAX_REQUEST_BYTES) {
                throw tooLarge();
            }
            ObjectNode request = RequestJson.parse(raw.value());
            JsonNode id = request.path("requestId");
            requestId = id.isValueNode() && !id.isNull() ? Texts.cap(id.asText(), 200) : null;
            if (masked.valueHadPassword() || implied.values().stream().anyMatch(MaskedRequest::holdsPassword)) {
                throw JobException.invalid("The request has a password or an S3 secret in it. Remove it:"
                        + " credentials belong in the operator's settings or, for a jar, in a Hadoop key store.");
            }
            for (Map.Entry<String, String> field : implied.entrySet()) {
                imply(request, field.getKey(), field.getValue());
            }
            type = typeOf(request);
            return new Command(tenant, origin, raw, requestId, type, action(tenant, type, request));
        } catch (JobException e) {
            error = e.error();
        } catch (RuntimeException e) {
            LOG.error("A request could not be checked", e);
            error = new JobError(
                    ErrorCode.INTERNAL_ERROR,
                    "Bobbin failed while checking the request: " + e + ". Report this with the service's log.");
        }
        return new Command(tenant, origin, raw, requestId, type, new Action.Reject(error));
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

    private Action action(String tenant, String type, ObjectNode request) {
        if (request.path("requestId").asText().contains("~")) {
            throw JobException.invalid("'requestId' cannot hold '~'. Leave the tenant out: Bobbin adds it.");
        }
        if (type.equals(CANCEL)) {
            RequestJson.requireKnownFields(request, type, List.of(CancelFields.class));
            return new Action.Cancel(
                    target(RequestJson.bind(request, CancelFields.class).jobId(), type)
                            .within(tenant));
        }
        if (type.equals(RERUN)) {
            RequestJson.requireKnownFields(request, type, List.of(RerunFields.class));
            RerunFields fields = RequestJson.bind(request, RerunFields.class);
            JobId target = target(fields.jobId(), type).within(tenant);
            boolean downstream = requireNonNullElse(fields.downstream(), false);
            boolean force = requireNonNullElse(fields.force(), false);
            return new Action.Rerun(
                    target, downstream, force, RequestJson.fingerprint(type, target, downstream, force));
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
        S sent = RequestJson.bind(request, type.specClass());
        S spec = type.admit(sent, tenant);
        byte[] specJson = Json.write(spec);
        if (specJson.length > MAX_SPEC_BYTES) {
            throw tooLarge();
        }
        Map<String, String> conf = allowed(requireNonNullElse(common.conf(), Map.of()));
        List<JobId> after = new ArrayList<>(requireNonNullElse(common.after(), List.of()));
        after.addAll(type.dependencies(spec));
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
                type.claim(spec, tenant, conf).orElse(null),
                Json.read(specJson, JsonNode.class),
                request,
                RequestJson.fingerprint(type.name(), common, sent));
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
        return requireNonNullElse(asked, hasCluster ? EngineKind.YARN : EngineKind.LOCAL);
    }

    private Map<String, String> allowed(Map<String, String> conf) {
        for (String key : conf.keySet()) {
            if (!allowedConf.contains(key)) {
                throw new JobException(
                        ErrorCode.FORBIDDEN,
                        "'conf' may not set " + Texts.quote(key)
                                + ". Ask the operator to add it to bobbin.conf.allowed, which has: "
                                + String.join(", ", allowedConf) + ".");
            }
        }
        return conf;
    }

    private static JobException tooLarge() {
        return new JobException(
                ErrorCode.REQUEST_TOO_LARGE,
                "The request is too large: the limit is 256 KB. Name folders or globs instead of many files, or split it into several jobs.");
    }
}
