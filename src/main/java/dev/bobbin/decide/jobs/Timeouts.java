package dev.bobbin.decide.jobs;

import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Occupancy;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Sets each active job's alarm: for an id that never came, for its timeout, or for its next attempt. */
final class Timeouts {
    private static final Duration TIME_TO_LOOK = Duration.ofSeconds(30);

    private final Alarms alarms;
    private final Occupancy occupancy;
    private final Limits limits;
    private final Instant takeoverTime;
    // Not in the ledger: a successor's watcher sees these runs' ends for itself.
    private final Set<JobId> stoppedClocks = new HashSet<>();

    Timeouts(Alarms alarms, Occupancy occupancy, Limits limits, Instant takeoverTime) {
        this.alarms = alarms;
        this.occupancy = occupancy;
        this.limits = limits;
        this.takeoverTime = takeoverTime;
    }

    void follow(JobState job) {
        if (job.phase() != Attempt.Phase.RUNNING) {
            stoppedClocks.remove(job.id());
        }
        alarms.set(new Alarms.OfJob(job.id()), alarmOf(job));
    }

    /** Keeps a job from timing out until it leaves the RUNNING phase. */
    void stopClock(JobState job) {
        stoppedClocks.add(job.id());
        follow(job);
    }

    /** When to stop awaiting an unknown id. Time without a dispatcher does not count: the id may be in the backlog. */
    Instant giveUpTime(Instant since) {
        return (since.isAfter(takeoverTime) ? since : takeoverTime).plus(limits.unknownIdWait());
    }

    private Optional<Instant> alarmOf(JobState job) {
        if (job.status() == JobStatus.PENDING && !job.waits().isEmpty()) {
            return Optional.of(giveUpTime(job.submission().time()));
        }
        if (job.status() != JobStatus.RUNNING || job.phase().ignoresCancel() || stoppedClocks.contains(job.id())) {
            return Optional.empty();
        }
        // It may have ended in time while there was no dispatcher to see it.
        boolean unseen = job.phase() == Attempt.Phase.RUNNING && job.deadline().isBefore(takeoverTime);
        return Stream.concat(
                        Stream.of(unseen ? takeoverTime.plus(TIME_TO_LOOK) : job.deadline()),
                        job.retryTime().stream()
                                .filter(time -> !occupancy.maintenance().paused()))
                .min(Comparator.naturalOrder());
    }
}
