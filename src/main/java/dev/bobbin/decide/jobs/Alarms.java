package dev.bobbin.decide.jobs;

import dev.bobbin.model.JobId;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** When each active job next needs attention because of the clock alone. */
final class Alarms {
    private record Alarm(Instant time, JobId job) {}

    private final NavigableSet<Alarm> byTime =
            new TreeSet<>(Comparator.comparing(Alarm::time).thenComparing(Alarm::job));
    private final Map<JobId, Alarm> byJob = new HashMap<>();

    void set(JobId job, Optional<Instant> time) {
        Alarm old = byJob.remove(job);
        if (old != null) {
            byTime.remove(old);
        }
        time.map(at -> new Alarm(at, job)).ifPresent(alarm -> {
            byTime.add(alarm);
            byJob.put(job, alarm);
        });
    }

    Optional<JobId> takeDue(Instant now) {
        if (byTime.isEmpty() || byTime.first().time().isAfter(now)) {
            return Optional.empty();
        }
        JobId job = byTime.first().job();
        set(job, Optional.empty());
        return Optional.of(job);
    }
}
