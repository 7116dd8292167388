package dev.bobbin.decide.jobs;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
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
import dev.bobbin.model.state.StepState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    /** Each template's active runs. */
    private final SetMultimap<JobId, JobId> runs = LinkedHashMultimap.create();
    /** The pipelines and back-fills that wait for nothing. They need no slot. */
    private final Set<JobId> readyGroups = new LinkedHashSet<>();

    private List<JobState> turningPoints = new ArrayList<>();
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
    public void put(JobState job) {
        JobState before = active.get(job.id());
        index(job);
        journal.put(job, before == null);
        replies.follow(job);
        if ((job.submission().occasion() != null || !job.runsWork())
                && (before == null
                        || before.status() != job.status()
                        || (!job.runsWork() && before.phase() != job.phase()))) {
            turningPoints.add(job);
        }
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
        job.submission().run().ifPresent(run -> setMember(runs.get(run.template()), job.id(), isActive));
        if (!job.runsWork()) {
            setMember(
                    readyGroups,
                    job.id(),
                    job.status() == JobStatus.PENDING && job.waits().isEmpty());
        }
        timeouts.follow(job);
    }

    private static void setMember(Set<JobId> set, JobId id, boolean isMember) {
        if (isMember) {
            set.add(id);
        } else {
            set.remove(id);
        }
    }

    /** The changes of status since the last call that a pipeline, a back-fill or a schedule may have to act on. */
    public List<JobState> takeTurningPoints() {
        if (turningPoints.isEmpty()) {
            return List.of();
        }
        List<JobState> taken = turningPoints;
        turningPoints = new ArrayList<>();
        return taken;
    }

    /** Those that have not ended, in their order of arrival. */
    public List<JobState> stepsOf(JobId pipeline) {
        return inOrder(precedence.stepsOf(pipeline));
    }

    /** Those that have not ended, in their order of arrival. */
    public List<JobState> runsOf(JobId template) {
        return inOrder(runs.get(template));
    }

    List<JobState> readyGroups() {
        return readyGroups.isEmpty() || occupancy.maintenance().paused() ? List.of() : inOrder(readyGroups);
    }

    private List<JobState> inOrder(Set<JobId> ids) {
        return ids.stream()
                .map(id -> requireNonNull(active.get(id)))
                .sorted(Comparator.comparingLong(JobState::sequence))
                .toList();
    }

    /** A pipeline with its steps' statuses brought up to date. */
    public JobState withCurrentSteps(JobState pipeline) {
        return StepState.shownIn(
                pipeline,
                StepState.allOf(pipeline).stream()
                        .map(step -> step.status().isFinal()
                                ? step
                                : step.with(statusOf(step.jobId()).orElseThrow()))
                        .toList());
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

    public Journal journal() {
        return journal;
    }
}
