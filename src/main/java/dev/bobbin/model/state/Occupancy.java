package dev.bobbin.model.state;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.request.RequestTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the active jobs take up: slots, claims and each tenant's backlog. One thread changes it, and any may read. */
public final class Occupancy {
    private static final int MAX_NAMED = 3;

    private final NavigableMap<Long, JobState> running = new TreeMap<>();
    private final Map<String, Backlog> backlogs = new HashMap<>();
    private final Map<String, Integer> claimed = new HashMap<>();
    private final Multiset<String> slots = HashMultiset.create();
    private final Multiset<String> stuck = HashMultiset.create();
    private final Multiset<JobId> awaited = HashMultiset.create();
    private Maintenance maintenance = Maintenance.NEVER;

    public synchronized Maintenance maintenance() {
        return maintenance;
    }

    public synchronized void set(Maintenance current) {
        maintenance = current;
    }

    public synchronized void add(JobState job) {
        change(job, 1);
    }

    public synchronized void remove(JobState job) {
        change(job, -1);
    }

    private void change(JobState job, int sign) {
        String tenant = job.id().tenant();
        // A back-fill makes its runs only while the backlog has room, so it must not take that room itself.
        if (job.hasType(RequestTypes.BACKFILL)) {
            return;
        }
        if (job.status() == JobStatus.PENDING || !job.runsWork()) {
            backlogs.put(
                    tenant, backlogOf(tenant).plus(sign, sign * job.submission().heapBytes()));
            job.awaitedJobs().forEach(id -> awaited.setCount(id, awaited.count(id) + sign));
            return;
        }
        running.compute(job.sequence(), (sequence, before) -> sign > 0 ? job : null);
        Multiset<String> counted = job.isStuck() ? stuck : slots;
        counted.setCount(tenant, counted.count(tenant) + sign);
        Claim claim = job.request().claim();
        if (claim != null) {
            claimed.merge(
                    claim.resource(), sign * claim.amount(), (held, more) -> held + more == 0 ? null : held + more);
        }
    }

    public synchronized Backlog backlogOf(String tenant) {
        return backlogs.getOrDefault(tenant, Backlog.EMPTY);
    }

    public synchronized int slotsTaken() {
        return slots.size();
    }

    public synchronized int slotsTakenBy(String tenant) {
        return slots.count(tenant);
    }

    public synchronized int stuckJobsOf(String tenant) {
        return stuck.count(tenant);
    }

    public synchronized boolean fits(@Nullable Claim claim) {
        return claim == null || claimed.getOrDefault(claim.resource(), 0) + claim.amount() <= claim.capacity();
    }

    /** Whether a waiting job names this one in {@code after}. */
    public synchronized boolean isAwaited(JobId id) {
        return awaited.contains(id);
    }

    /** A job's own waits, or for one that needs only room to start, whoever has that room now. */
    public synchronized List<Wait> waitsOf(JobState job) {
        if (maintenance.paused()
                && (job.status() == JobStatus.PENDING || job.retryTime().isPresent())) {
            return Stream.concat(job.waits().stream(), Stream.of(new Wait.Resumption(maintenance)))
                    .toList();
        }
        if (job.status() != JobStatus.PENDING || !job.waits().isEmpty() || !job.runsWork()) {
            return job.waits();
        }
        String tenant = job.id().tenant();
        Claim claim = job.request().claim();
        if (claim == null || fits(claim)) {
            return List.of(new Wait.Slot(
                    holders(tenant, other -> !other.isStuck() || stuck.count(tenant) >= Limits.MAX_STUCK_JOBS)));
        }
        return List.of(new Wait.Room(claim.resource(), holders(tenant, other -> {
            Claim held = other.request().claim();
            return held != null && held.resource().equals(claim.resource());
        })));
    }

    /** Another tenant's job is counted, and never named. */
    private Wait.Holders holders(String tenant, Predicate<JobState> holds) {
        List<JobId> named = new ArrayList<>();
        int count = 0;
        for (JobState job : running.values()) {
            if (holds.test(job)) {
                count++;
                if (named.size() < MAX_NAMED && job.id().tenant().equals(tenant)) {
                    named.add(job.id());
                }
            }
        }
        return new Wait.Holders(named, count);
    }
}
