package dev.bobbin.decide;

import dev.bobbin.job.Claim;
import dev.bobbin.job.JobState;
import dev.bobbin.job.JobStatus;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Which job starts next: the highest priority, then the oldest, among those that wait only for room. */
final class RunQueue {
    private static final String NO_CLAIM = "";
    private static final Comparator<JobState> ORDER = Comparator.<JobState>comparingInt(
                    job -> job.request().priority())
            .reversed()
            .thenComparingLong(JobState::sequence);

    // One lane for each resource, so that a busy server's backlog is never scanned and holds up no other job.
    private final Map<String, NavigableSet<JobState>> lanes = new HashMap<>();
    private final NavigableSet<JobState> laneHeads = new TreeSet<>(ORDER);
    private final Map<String, Integer> claimed = new HashMap<>();
    private int running;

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

    Optional<JobState> next(int maxRunning) {
        if (running >= maxRunning) {
            return Optional.empty();
        }
        // Only a running job can block a lane, so this passes over at most that many.
        return laneHeads.stream().filter(this::fits).findFirst();
    }

    private void changeLane(JobState job, Consumer<NavigableSet<JobState>> change) {
        NavigableSet<JobState> jobs = lanes.computeIfAbsent(lane(job), unused -> new TreeSet<>(ORDER));
        if (!jobs.isEmpty()) {
            laneHeads.remove(jobs.first());
        }
        change.accept(jobs);
        if (jobs.isEmpty()) {
            lanes.remove(lane(job));
        } else {
            laneHeads.add(jobs.first());
        }
    }

    private boolean fits(JobState job) {
        Claim claim = job.request().claim();
        return claim == null || claimed.getOrDefault(claim.resource(), 0) + claim.amount() <= claim.capacity();
    }

    private void count(JobState job, int sign) {
        running += sign;
        Claim claim = job.request().claim();
        if (claim != null) {
            claimed.merge(
                    claim.resource(),
                    sign * claim.amount(),
                    (held, change) -> held + change == 0 ? null : held + change);
        }
    }

    private static String lane(JobState job) {
        Claim claim = job.request().claim();
        return claim == null ? NO_CLAIM : claim.resource();
    }
}
