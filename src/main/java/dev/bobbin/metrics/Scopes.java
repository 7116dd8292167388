package dev.bobbin.metrics;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.bobbin.jobtype.JobTypes;
import dev.bobbin.model.state.JobSummary;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives each job its scope. Tenants and types are fixed sets, but requests name their queue freely, so that is capped. */
@Singleton
final class Scopes {
    static final int MAX_QUEUES_PER_TENANT = 50;
    private static final String OTHER_QUEUE = "other";
    private static final String UNKNOWN_TYPE = "unknown";

    private final List<String> types;
    private final SetMultimap<String, String> queuesByTenant = LinkedHashMultimap.create();

    @Inject
    Scopes(JobTypes types, Tenants tenants) {
        this(types.names(), tenants.all().stream().collect(Collectors.toMap(Tenant::name, Scopes::queuesOf)));
    }

    /** Each tenant's first queue is that of requests that name none. */
    Scopes(List<String> types, Map<String, List<String>> configuredQueues) {
        this.types = types;
        configuredQueues.forEach(queuesByTenant::putAll);
    }

    /** Those that jobs are expected in, whether or not any has come. */
    synchronized List<Scope> expected() {
        List<Scope> scopes = new ArrayList<>();
        queuesByTenant.forEach((tenant, queue) -> types.forEach(type -> scopes.add(new Scope(tenant, type, queue))));
        return scopes;
    }

    /** For each tenant, where its requests that could not be read are counted. */
    synchronized List<Scope> ofUnreadableRequests() {
        return queuesByTenant.keySet().stream()
                .map(tenant -> new Scope(tenant, UNKNOWN_TYPE, usualQueue(tenant)))
                .toList();
    }

    synchronized Scope of(JobSummary job) {
        String tenant = job.id().tenant();
        String queue = requireNonNullElseGet(job.queue(), () -> usualQueue(tenant));
        Set<String> queues = queuesByTenant.get(tenant);
        if (queues.size() < MAX_QUEUES_PER_TENANT) {
            queues.add(queue);
        }
        return new Scope(
                tenant,
                requireNonNullElse(job.outline().type(), UNKNOWN_TYPE),
                queues.contains(queue) ? queue : OTHER_QUEUE);
    }

    /** The ledger can hold jobs of a tenant that is no longer in the settings. */
    private String usualQueue(String tenant) {
        return queuesByTenant.get(tenant).stream().findFirst().orElse(OTHER_QUEUE);
    }

    private static List<String> queuesOf(Tenant tenant) {
        return tenant.queues().orElse(List.of(tenant.usualQueue()));
    }
}
