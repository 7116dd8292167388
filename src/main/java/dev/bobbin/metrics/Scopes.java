package dev.bobbin.metrics;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.bobbin.hadoop.ResourceManager;
import dev.bobbin.job.JobId;
import dev.bobbin.job.JobRequest;
import dev.bobbin.job.JobState;
import dev.bobbin.jobtype.JobTypes;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives each job its scope. Tenants and types are fixed sets, but requests name their queue freely, so that is capped. */
@Singleton
final class Scopes {
    static final int MAX_QUEUES_PER_TENANT = 50;
    private static final String OTHER_QUEUE = "other";
    private static final String UNKNOWN_TYPE = "unknown";

    private final List<String> types;
    private final String defaultQueue;
    private final SetMultimap<String, String> queuesByTenant = LinkedHashMultimap.create();

    @Inject
    Scopes(JobTypes types, ResourceManager yarn) {
        this(types.names(), yarn.defaultQueue(), Map.of(JobId.DEFAULT_TENANT, List.of()));
    }

    Scopes(List<String> types, String defaultQueue, Map<String, List<String>> configuredQueues) {
        this.types = types;
        this.defaultQueue = defaultQueue;
        configuredQueues.forEach((tenant, queues) -> {
            queuesByTenant.put(tenant, defaultQueue);
            queuesByTenant.putAll(tenant, queues);
        });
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
                .map(tenant -> new Scope(tenant, UNKNOWN_TYPE, defaultQueue))
                .toList();
    }

    synchronized Scope of(JobState job) {
        String tenant = job.id().tenant();
        JobRequest request = job.submission().request();
        String queue = request == null ? defaultQueue : request.queue();
        Set<String> queues = queuesByTenant.get(tenant);
        if (queues.size() < MAX_QUEUES_PER_TENANT) {
            queues.add(queue);
        }
        return new Scope(
                tenant,
                requireNonNullElse(job.submission().type(), UNKNOWN_TYPE),
                queues.contains(queue) ? queue : OTHER_QUEUE);
    }
}
