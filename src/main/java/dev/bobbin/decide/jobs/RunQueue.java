package dev.bobbin.decide.jobs;

import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Occupancy;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Which job starts next, among those that wait only for room. Tenants take turns, the one with the fewest running jobs
 * first; within a tenant it is the highest priority, then the oldest.
 */
final class RunQueue {
    private static final String NO_CLAIM = "";
    private static final Comparator<JobState> ORDER = Comparator.<JobState>comparingInt(
                    job -> job.request().priority())
            .reversed()
            .thenComparingLong(JobState::sequence);

    /** One tenant's jobs. */
    private static final class Line {
        // One lane for each resource, so that a busy server's backlog is never scanned and holds up no other job.
        final Map<String, NavigableSet<JobState>> lanes = new HashMap<>();
        final NavigableSet<JobState> laneHeads = new TreeSet<>(ORDER);
        long lastTurn;
    }

    private final Occupancy occupancy;
    private final Limits limits;
    private final Map<String, Line> lines = new TreeMap<>();
    private long turns;

    RunQueue(Occupancy occupancy, Limits limits) {
        this.occupancy = occupancy;
        this.limits = limits;
    }

    void add(JobState job) {
        if (needsOnlyRoom(job)) {
            changeLane(job, jobs -> jobs.add(job));
        }
    }

    void remove(JobState job) {
        if (needsOnlyRoom(job)) {
            changeLane(job, jobs -> jobs.remove(job));
        }
    }

    private static boolean needsOnlyRoom(JobState job) {
        return job.status() == JobStatus.PENDING && job.waits().isEmpty() && job.runsWork();
    }

    /** The caller must start the job: it uses up its tenant's turn. */
    Optional<JobState> takeTurn() {
        if (occupancy.maintenance().paused() || occupancy.slotsTaken() >= limits.maxRunning()) {
            return Optional.empty();
        }
        List<Line> withRoom = lines.entrySet().stream()
                .filter(line -> hasRoom(line.getKey()))
                .sorted(Comparator.<Map.Entry<String, Line>>comparingInt(line -> occupancy.slotsTakenBy(line.getKey()))
                        .thenComparingLong(line -> line.getValue().lastTurn))
                .map(Map.Entry::getValue)
                .toList();
        // What a tenant is waiting for is kept for it, or smaller claims of others could pass it for ever.
        Set<String> awaited = new HashSet<>();
        for (Line line : withRoom) {
            // Only a running job can block a lane, so this passes over at most that many.
            Optional<JobState> next = line.laneHeads.stream()
                    .filter(job -> occupancy.fits(job.request().claim()) && !awaited.contains(lane(job)))
                    .findFirst();
            if (next.isPresent()) {
                line.lastTurn = ++turns;
                return next;
            }
            awaited.addAll(line.lanes.keySet());
        }
        return Optional.empty();
    }

    private boolean hasRoom(String tenant) {
        return occupancy.slotsTakenBy(tenant) < limits.maxRunningOf(tenant)
                && occupancy.stuckJobsOf(tenant) < Limits.MAX_STUCK_JOBS;
    }

    private void changeLane(JobState job, Consumer<NavigableSet<JobState>> change) {
        Line line = lineOf(job);
        NavigableSet<JobState> jobs = line.lanes.computeIfAbsent(lane(job), unused -> new TreeSet<>(ORDER));
        if (!jobs.isEmpty()) {
            line.laneHeads.remove(jobs.first());
        }
        change.accept(jobs);
        if (jobs.isEmpty()) {
            line.lanes.remove(lane(job));
        } else {
            line.laneHeads.add(jobs.first());
        }
    }

    private Line lineOf(JobState job) {
        return lines.computeIfAbsent(job.id().tenant(), unused -> new Line());
    }

    private static String lane(JobState job) {
        Claim claim = job.request().claim();
        return claim == null ? NO_CLAIM : claim.resource();
    }
}
