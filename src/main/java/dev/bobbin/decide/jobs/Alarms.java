package dev.bobbin.decide.jobs;

import dev.bobbin.model.JobId;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** When something next needs attention because of the clock alone. */
public final class Alarms {
    /** What an alarm is for. Each has at most one. */
    public sealed interface Subject {}

    public record OfJob(JobId job) implements Subject {}

    public record OfEarlyCancel(JobId target) implements Subject {}

    public record OfSchedule(JobId template) implements Subject {}

    public record OfBackfill(JobId job) implements Subject {}

    private record Alarm(Instant time, long number, Subject subject) {}

    private final NavigableSet<Alarm> byTime =
            new TreeSet<>(Comparator.comparing(Alarm::time).thenComparingLong(Alarm::number));
    private final Map<Subject, Alarm> bySubject = new HashMap<>();
    private long alarmsSet;

    public void set(Subject subject, Optional<Instant> time) {
        Alarm old = bySubject.remove(subject);
        if (old != null) {
            byTime.remove(old);
        }
        time.map(at -> new Alarm(at, alarmsSet++, subject)).ifPresent(alarm -> {
            byTime.add(alarm);
            bySubject.put(subject, alarm);
        });
    }

    public Optional<Subject> takeDue(Instant now) {
        if (byTime.isEmpty() || byTime.first().time().isAfter(now)) {
            return Optional.empty();
        }
        Subject due = byTime.first().subject();
        set(due, Optional.empty());
        return Optional.of(due);
    }

    public Optional<Instant> first() {
        return byTime.isEmpty() ? Optional.empty() : Optional.of(byTime.first().time());
    }
}
