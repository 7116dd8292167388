package dev.bobbin.decide.jobs;

import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Claim;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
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
    private static final Comparator<Line> TURNS =
            Comparator.<Line>comparingInt(line -> line.running).thenComparingLong(line -> line.lastTurn);

    /** One tenant's jobs. */
    private static final class Line {
        // One lane for each resource, so that a busy server's backlog is never scanned and holds up no other job.
        final Map<String, NavigableSet<JobState>> lanes = new HashMap<>();
        final NavigableSet<JobState> laneHeads = new TreeSet<>(ORDER);
        int running;
        long lastTurn;
    }

    private final Map<String, Line> lines = new TreeMap<>();
    private final Map<String, Integer> claimed = new HashMap<>();
    private int running;
    private long turns;

    void add(JobState job) {
        if (job.status() == JobStatus.RUNNING) {
            count(job, 1);
        } else if (job.waitingFor().isEmpty()) {
            changeLane(job, jobs -> jobs.add(job));
        }
    }

    void remove(JobState job) {
        if (job.status() == JobStatus.RUNNING) {
            count(job, -1);
        } else {
            changeLane(job, jobs -> jobs.remove(job));
        }
    }

    /** The caller must start the job: it uses up its tenant's turn. */
    Optional<JobState> takeTurn(Limits limits) {
        if (running >= limits.maxRunning()) {
            return Optional.empty();
        }
        List<Line> withRoom = lines.entrySet().stream()
                .filter(line -> line.getValue().running < limits.maxRunningOf(line.getKey()))
                .map(Map.Entry::getValue)
                .sorted(TURNS)
                .toList();
        // What a tenant is waiting for is kept for it, or smaller claims of others could pass it for ever.
        Set<String> awaited = new HashSet<>();
        for (Line line : withRoom) {
            // Only a running job can block a lane, so this passes over at most that many.
            Optional<JobState> next = line.laneHeads.stream()
                    .filter(job -> fits(job) && !awaited.contains(lane(job)))
                    .findFirst();
            if (next.isPresent()) {
                line.lastTurn = ++turns;
                return next;
            }
            awaited.addAll(line.lanes.keySet());
        }
        return Optional.empty();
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

    private boolean fits(JobState job) {
        Claim claim = job.request().claim();
        return claim == null || claimed.getOrDefault(claim.resource(), 0) + claim.amount() <= claim.capacity();
    }

    private void count(JobState job, int sign) {
        running += sign;
        lineOf(job).running += sign;
        Claim claim = job.request().claim();
        if (claim != null) {
            claimed.merge(
                    claim.resource(),
                    sign * claim.amount(),
                    (held, change) -> held + change == 0 ? null : held + change);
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
