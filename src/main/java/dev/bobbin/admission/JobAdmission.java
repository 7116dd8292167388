package dev.bobbin.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.jobtype.JobType;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.tenant.ConfSettings;
import dev.bobbin.tenant.Tenant;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Admits the request for one job: the fields that all jobs have, and those of its type. */
final class JobAdmission {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofHours(24);
    private static final int DEFAULT_ATTEMPTS = 3;
    /** Paths grow when they are qualified; this keeps a job's ledger record well under the topic's limit. */
    private static final int MAX_SPEC_BYTES = 2 * 1024 * 1024;

    private final JobTypes types;
    private final ConfSettings allowedConf;
    private final boolean hasCluster;

    JobAdmission(JobTypes types, ConfSettings allowedConf, boolean hasCluster) {
        this.types = types;
        this.allowedConf = allowedConf;
        this.hasCluster = hasCluster;
    }

    List<String> typeNames() {
        return types.names();
    }

    JobType<?> typeOf(ObjectNode request) {
        return types.find(RequestJson.typeOf(request, types.names())).orElseThrow();
    }

    JobRequest admit(Tenant tenant, ObjectNode request) {
        return admit(tenant, typeOf(request), request);
    }

    /** Both are read by this release, so nothing that is stored depends on a release's defaults. */
    boolean isRepeat(Tenant tenant, ObjectNode one, ObjectNode other) {
        JobType<?> type = typeOf(one);
        List<Class<?>> records = List.of(type.specClass(), CommonFields.class);
        RequestJson.requireKnownFields(other, type.name(), records);
        return records.stream()
                        .allMatch(fields -> RequestJson.bind(one, fields).equals(RequestJson.bind(other, fields)))
                || admit(tenant, type, one).meansTheSameAs(admit(tenant, type, other));
    }

    private <S> JobRequest admit(Tenant tenant, JobType<S> type, ObjectNode request) {
        RequestJson.requireKnownFields(request, type.name(), List.of(type.specClass(), CommonFields.class));
        CommonFields common = RequestJson.bind(request, CommonFields.class);
        common.check();
        S spec = type.admit(RequestJson.bind(request, type.specClass()), tenant);
        JsonText specJson = JsonText.of(spec);
        if (specJson.size() > MAX_SPEC_BYTES) {
            throw new JobException(Admission.TOO_LARGE);
        }
        Map<String, String> conf = requireNonNullElse(common.conf(), Map.of());
        allowedConf.check(type.checkConf(conf, tenant));
        Optional<JobId> inputFrom = type.inputFrom(spec).map(id -> id.within(tenant.name()));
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
                common.awaitedJobs(tenant, inputFrom),
                inputFrom.orElse(null),
                type.claim(spec, tenant, conf).orElse(null),
                specJson,
                JsonText.of(request),
                common.awaitedData(tenant),
                null);
    }

    /** The fields of a job's result that its type adds, as they might be. */
    Map<String, Object> sampleResultOf(JobRequest request) {
        return sampleResultOf(types.find(request.type()).orElseThrow(), request);
    }

    private static <S> Map<String, Object> sampleResultOf(JobType<S> type, JobRequest request) {
        return type.sampleResult(request.spec().as(type.specClass()));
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
