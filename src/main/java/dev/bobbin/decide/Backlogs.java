package dev.bobbin.decide;

import dev.bobbin.model.state.Backlog;
import dev.bobbin.model.state.JobState;
import java.util.HashMap;
import java.util.Map;

/** Each tenant's {@link Backlog}. One thread changes it, and any may read. */
public final class Backlogs {
    private final Map<String, Backlog> byTenant = new HashMap<>();

    public synchronized Backlog of(String tenant) {
        return byTenant.getOrDefault(tenant, Backlog.EMPTY);
    }

    public synchronized void add(JobState job) {
        byTenant.put(job.id().tenant(), of(job.id().tenant()).plus(job));
    }

    public synchronized void remove(JobState job) {
        byTenant.put(job.id().tenant(), of(job.id().tenant()).minus(job));
    }
}
