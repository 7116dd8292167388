package dev.bobbin.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.JobSummary;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The few jobs that get series of their own: those that changed last, and each scope's slowest of the last day. */
final class NotableJobs {
    static final int RECENT = 50;
    static final int SLOWEST = 10;
    static final Duration WINDOW = Duration.ofHours(24);

    /** As much of a job as its series need. */
    record Sighting(
            JobId id,
            long sequence,
            Scope scope,
            JobStatus status,
            @Nullable Instant start,
            @Nullable Instant finish) {
        static Sighting of(JobSummary job, Scope scope) {
            return new Sighting(
                    job.id(), job.outline().sequence(), scope, job.status(), job.startTime(), job.finishTime());
        }

        /** Zero until it starts. */
        Duration elapsed(Instant now) {
            return start == null ? Duration.ZERO : Duration.between(start, requireNonNullElse(finish, now));
        }
    }

    private final Map<JobId, Sighting> recent = new LinkedHashMap<>();
    private final Map<JobId, Sighting> running = new HashMap<>();

    // By the hour in which they ended, so that when a slow job leaves the window the next slowest is still known.
    private final NavigableMap<Instant, Map<Scope, List<Sighting>>> slowestByHour = new TreeMap<>();

    synchronized void note(Sighting job, Instant now) {
        recent.remove(job.id());
        recent.put(job.id(), job);
        if (recent.size() > RECENT) {
            recent.remove(recent.keySet().iterator().next());
        }
        running.compute(job.id(), (id, before) -> job.status() == JobStatus.RUNNING ? job : null);
        Instant finish = job.finish();
        if (finish != null && job.start() != null) {
            slowestByHour
                    .computeIfAbsent(finish.truncatedTo(ChronoUnit.HOURS), hour -> new HashMap<>())
                    .merge(
                            job.scope(),
                            List.of(job),
                            (known, added) -> slowest(Stream.concat(known.stream(), added.stream()), now));
            slowestByHour.headMap(windowStart(now)).clear();
        }
    }

    /** Each id once. */
    synchronized Collection<Sighting> at(Instant now) {
        Stream<Sighting> ended = slowestByHour.tailMap(windowStart(now)).values().stream()
                .flatMap(hour -> hour.values().stream())
                .flatMap(List::stream);
        Stream<Sighting> slow = Stream.concat(ended, running.values().stream())
                .collect(Collectors.groupingBy(Sighting::scope))
                .values()
                .stream()
                .flatMap(ofScope -> slowest(ofScope.stream(), now).stream());
        Stream<Sighting> fresh = recent.values().stream()
                .filter(job -> !requireNonNullElse(job.finish(), now).isBefore(windowStart(now)));
        // A retention shorter than the window lets an id be used again.
        return Stream.concat(slow, fresh)
                .collect(Collectors.toMap(Sighting::id, job -> job, (a, b) -> a.sequence() > b.sequence() ? a : b))
                .values();
    }

    private static List<Sighting> slowest(Stream<Sighting> jobs, Instant now) {
        return jobs.sorted(
                        Comparator.comparing((Sighting job) -> job.elapsed(now)).reversed())
                .limit(SLOWEST)
                .toList();
    }

    private static Instant windowStart(Instant now) {
        return now.minus(WINDOW).truncatedTo(ChronoUnit.HOURS);
    }
}
