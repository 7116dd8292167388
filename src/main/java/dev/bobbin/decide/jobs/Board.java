package dev.bobbin.decide.jobs;

import static java.util.Objects.requireNonNull;

import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Maintenance;
import dev.bobbin.model.state.Occupancy;
import dev.bobbin.model.state.RecordKind;
import dev.bobbin.model.state.Snapshot;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The active jobs as the decisions so far have left them, with the indexes that keep each decision cheap. */
public final class Board {
    private final Journal journal;
    private final Timeouts timeouts;
    private final Map<JobId, JobState> active = new HashMap<>();
    private final Map<Long, JobId> bySequence = new HashMap<>();
    private final Occupancy occupancy = new Occupancy();
    private final RunQueue runQueue;
    private final Precedence precedence = new Precedence();
    private final Replies replies;
    private long nextSequence;

    public Board(Snapshot snapshot, Journal journal, Alarms alarms, Limits limits, Instant takeoverTime) {
        this.journal = journal;
        this.timeouts = new Timeouts(alarms, occupancy, limits, takeoverTime);
        this.runQueue = new RunQueue(occupancy, limits);
        this.nextSequence = snapshot.nextSequence();
        this.replies = new Replies(journal, snapshot.all(RecordKind.REPLIES));
        occupancy.set(snapshot.all(RecordKind.MAINTENANCE).getOrDefault(Maintenance.RECORD, Maintenance.NEVER));
        snapshot.active().forEach(this::index);
    }

    /** Records a job's new state, with the event and the result that it calls for. */
    void put(JobState job) {
        JobState before = active.get(job.id());
        index(job);
        journal.put(job, before == null);
        replies.follow(job);
        boolean isNews = before == null
                || before.status() != job.status()
                || before.attempts().size() != job.attempts().size()
                || (job.status() == JobStatus.RUNNING && !before.waits().equals(job.waits()));
        if (isNews || hasProgressed(requireNonNull(before), job)) {
            journal.decisions()
                    .add(new Decisions.Event(
                            job, occupancy.waitsOf(job), job.submission().headers(), !isNews));
        }
    }

    private static boolean hasProgressed(JobState before, JobState job) {
        return before.progress() != job.progress()
                || (job.phase() == Attempt.Phase.RUNNING && !before.outcome().equals(job.outcome()));
    }

    private void index(JobState job) {
        boolean isActive = !job.status().isFinal();
        JobState before = isActive ? active.put(job.id(), job) : active.remove(job.id());
        if (before != null) {
            runQueue.remove(before);
            occupancy.remove(before);
        }
        if (isActive) {
            runQueue.add(job);
            occupancy.add(job);
        }
        if (isActive && before == null) {
            bySequence.put(job.sequence(), job.id());
            precedence.add(job);
        } else if (!isActive && before != null) {
            bySequence.remove(job.sequence());
            precedence.remove(job);
        }
        timeouts.follow(job);
    }

    public Optional<JobState> active(JobId id) {
        return Optional.ofNullable(active.get(id));
    }

    /** In their order of arrival. It takes time in proportion to all active jobs. */
    List<JobState> active(Predicate<JobState> which) {
        return active.values().stream()
                .filter(which)
                .sorted(Comparator.comparingLong(JobState::sequence))
                .toList();
    }

    /** The job whose current attempt this is. */
    Optional<JobState> running(AttemptKey key) {
        return Optional.ofNullable(bySequence.get(key.jobSequence()))
                .flatMap(this::active)
                .filter(job -> job.attemptKey().equals(key));
    }

    Optional<JobStatus> statusOf(JobId id) {
        return journal.outline(id).map(JobOutline::status);
    }

    public long takeSequence() {
        return nextSequence++;
    }

    public long nextSequence() {
        return nextSequence;
    }

    public Occupancy occupancy() {
        return occupancy;
    }

    Optional<JobState> nextToStart() {
        return runQueue.takeTurn();
    }

    Replies replies() {
        return replies;
    }

    Precedence precedence() {
        return precedence;
    }

    Timeouts timeouts() {
        return timeouts;
    }

    Journal journal() {
        return journal;
    }
}
