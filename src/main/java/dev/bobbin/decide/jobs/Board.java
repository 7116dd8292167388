package dev.bobbin.decide.jobs;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.bobbin.decide.Backlogs;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.Archive;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Lineage;
import dev.bobbin.model.state.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The jobs as the decisions so far have left them, with the indexes that keep each decision cheap. */
public final class Board implements Lineage {
    private static final Duration TIME_TO_LOOK = Duration.ofSeconds(30);
    private static final int MAX_REJECTIONS = 20_000;

    private final Archive archive;
    private final Limits limits;
    private final Instant takeoverTime;
    private final Map<JobId, JobState> active = new HashMap<>();
    private final Map<Long, JobId> bySequence = new HashMap<>();
    private final RunQueue runQueue = new RunQueue();
    private final Precedence precedence = new Precedence();
    private final Alarms alarms = new Alarms();
    private final Backlogs backlogs = new Backlogs();
    // Not in the ledger: a successor's watcher sees these runs' ends for itself.
    private final Set<JobId> stoppedClocks = new HashSet<>();
    // Those that the archive has yet to see.
    private final SetMultimap<JobId, JobId> freshReruns = LinkedHashMultimap.create();
    private long nextSequence;
    private Decisions decisions = new Decisions();

    public Board(Snapshot snapshot, Archive archive, Limits limits, Instant takeoverTime) {
        this.archive = archive;
        this.limits = limits;
        this.takeoverTime = takeoverTime;
        this.nextSequence = snapshot.nextSequence();
        snapshot.active().forEach(this::index);
    }

    /** Records a job's new state, with the event and the result that it calls for. */
    void put(JobState job) {
        JobState before = active.get(job.id());
        index(job);
        decisions.jobs().put(job.id(), job);
        decisions.forgotten().remove(job.id());
        Optional.ofNullable(job.submission().rerunOf()).ifPresent(original -> freshReruns.put(original, job.id()));
        if (before == null || isNews(before, job)) {
            decisions.events().add(new Decisions.Event(job, job.submission().headers()));
        }
        if (job.status().isFinal()) {
            decisions.results().add(job);
        }
    }

    /** Keeps a job from timing out until it leaves the RUNNING phase. */
    void stopClock(JobState job) {
        stoppedClocks.add(job.id());
        alarms.set(job.id(), alarmOf(job));
    }

    private static boolean isNews(JobState before, JobState job) {
        return before.status() != job.status()
                || before.attempts().size() != job.attempts().size()
                || before.progress() != job.progress()
                || (job.status() == JobStatus.RUNNING && !before.waitingFor().equals(job.waitingFor()))
                || (job.phase() == Attempt.Phase.RUNNING && !before.outcome().equals(job.outcome()));
    }

    private void index(JobState job) {
        boolean isActive = !job.status().isFinal();
        JobState before = isActive ? active.put(job.id(), job) : active.remove(job.id());
        if (before != null) {
            runQueue.remove(before);
            backlogs.remove(before);
        }
        if (isActive) {
            runQueue.add(job);
            backlogs.add(job);
        }
        if (isActive && before == null) {
            bySequence.put(job.sequence(), job.id());
            precedence.add(job);
        } else if (!isActive && before != null) {
            bySequence.remove(job.sequence());
            precedence.remove(job);
        }
        if (job.phase() != Attempt.Phase.RUNNING) {
            stoppedClocks.remove(job.id());
        }
        alarms.set(job.id(), alarmOf(job));
    }

    private Optional<Instant> alarmOf(JobState job) {
        if (job.status() == JobStatus.PENDING && !job.waitingFor().isEmpty()) {
            return Optional.of(giveUpTime(job.submission().time()));
        }
        if (job.status() != JobStatus.RUNNING
                || job.phase() == Attempt.Phase.PUBLISHING
                || job.phase() == Attempt.Phase.STOPPING
                || stoppedClocks.contains(job.id())) {
            return Optional.empty();
        }
        // It may have ended in time while there was no dispatcher to see it.
        boolean unseen = job.phase() == Attempt.Phase.RUNNING && job.deadline().isBefore(takeoverTime);
        return Stream.of(unseen ? takeoverTime.plus(TIME_TO_LOOK) : job.deadline(), job.retryTime())
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder());
    }

    /** When to stop awaiting an unknown id. Time without a dispatcher does not count: the id may be in the backlog. */
    Instant giveUpTime(Instant since) {
        return (since.isAfter(takeoverTime) ? since : takeoverTime).plus(limits.unknownIdWait());
    }

    public void forgetFinishedBefore(Instant time, int limit) {
        Stream.concat(
                        archive.finishedBefore(time, limit).stream(),
                        archive.rejectionsBeyond(MAX_REJECTIONS, limit).stream())
                .filter(id -> !decisions.jobs().containsKey(id))
                .forEach(decisions.forgotten()::add);
    }

    Optional<JobState> active(JobId id) {
        return Optional.ofNullable(active.get(id));
    }

    /** The job whose current attempt this is. */
    Optional<JobState> running(AttemptKey key) {
        return Optional.ofNullable(bySequence.get(key.jobSequence()))
                .flatMap(this::active)
                .filter(job -> job.attemptKey().equals(key));
    }

    @Override
    public Optional<JobState> find(JobId id) {
        return recent(id).or(() -> decisions.forgotten().contains(id) ? Optional.empty() : archive.finished(id));
    }

    @Override
    public List<JobId> rerunIdsOf(JobId id) {
        return Stream.concat(archive.rerunIdsOf(id).stream(), freshReruns.get(id).stream())
                .distinct()
                .toList();
    }

    public Optional<JobStatus> statusOf(JobId id) {
        return recent(id)
                .map(JobState::status)
                .or(() -> decisions.forgotten().contains(id) ? Optional.empty() : archive.finalStatus(id));
    }

    private Optional<JobState> recent(JobId id) {
        return active(id).or(() -> Optional.ofNullable(decisions.jobs().get(id)));
    }

    /** The jobs that failed for want of this one. */
    public List<JobState> failedAfter(JobState cause) {
        return Stream.concat(
                        archive.failedAfter(cause.id()).stream(),
                        decisions.results().stream().map(JobState::id))
                .distinct()
                .flatMap(id -> find(id).stream())
                .filter(job -> job.failedAs(ErrorCode.DEPENDENCY_FAILED)
                        && job.dependencies().contains(cause.id()))
                .toList();
    }

    public long takeSequence() {
        return nextSequence++;
    }

    public long nextSequence() {
        return nextSequence;
    }

    public boolean isFull(String tenant) {
        return limits.isFull(backlogs.of(tenant));
    }

    Optional<JobState> nextToStart() {
        return runQueue.takeTurn(limits);
    }

    public Optional<JobState> nextAlarm(Instant now) {
        return alarms.takeDue(now).flatMap(this::active);
    }

    Precedence precedence() {
        return precedence;
    }

    Decisions decisions() {
        return decisions;
    }

    public Decisions drain() {
        Decisions made = decisions;
        decisions = new Decisions();
        freshReruns.clear();
        return made;
    }
}
