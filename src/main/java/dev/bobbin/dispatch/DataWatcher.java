package dev.bobbin.dispatch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.RateLimiter;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.engine.Diagnosis;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Wait;
import dev.bobbin.threads.Daemons;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Looks for the paths that PENDING jobs wait for. Jobs that wait for one path share each look at it, and all looks at one
 * file system share a limit on calls, so the load on a NameNode does not grow with the number of jobs.
 */
final class DataWatcher implements AutoCloseable {
    private static final long SHORTEST_PAUSE_MS = 250;
    private static final long LONGEST_PAUSE_MS = 5_000;

    /** One look. It runs {@code beforeEachCall}, which may block, before each call to the file system. */
    interface Lookout {
        boolean finds(String tenant, Location pattern, Runnable beforeEachCall) throws IOException;
    }

    private record Sought(String tenant, String path) {}

    /** First looks have a thread of their own, so that a job whose data is there already does not queue behind the others. */
    private static final class Lane {
        final ExecutorService firstLooks = Daemons.pool("wait-for-first", 1, new BothEndsQueue());
        final ScheduledExecutorService laterLooks = Daemons.scheduler("wait-for", 1);

        Future<?> start(Runnable look, long delayMs) {
            return delayMs == 0 ? firstLooks.submit(look) : laterLooks.schedule(look, delayMs, TimeUnit.MILLISECONDS);
        }

        void stop() {
            firstLooks.shutdownNow();
            laterLooks.shutdownNow();
        }
    }

    private static final class Search {
        final Map<AttemptKey, Instant> deadlines = new HashMap<>();
        /** The jobs that have been told of {@link #trouble}. */
        final Set<AttemptKey> told = new HashSet<>();

        final long startNanos = System.nanoTime();
        String trouble = "";

        @Nullable
        Future<?> next;
    }

    private final Lookout lookout;
    private final double callsPerSecond;
    private final Consumer<Observation> observer;
    private final Map<Sought, Search> searches = new HashMap<>();
    private final Map<Long, Set<Sought>> bySequence = new HashMap<>();
    private final Map<Location, RateLimiter> limits = new ConcurrentHashMap<>();
    // One for each tenant and file system, so that a file system that hangs holds up no other.
    private final Map<List<Object>, Lane> lanes = new HashMap<>();
    private boolean closed;

    DataWatcher(Lookout lookout, double callsPerSecond, Consumer<Observation> observer) {
        this.lookout = lookout;
        this.callsPerSecond = callsPerSecond;
        this.observer = observer;
    }

    /** Call it only with a state that has been committed. */
    synchronized void follow(JobState job) {
        List<Wait.Data> awaited = job.awaitedData();
        Set<Sought> before = bySequence.remove(job.sequence());
        if (awaited.isEmpty() && before == null) {
            return;
        }
        AttemptKey waiter = new AttemptKey(job.sequence(), 0);
        Set<Sought> current = new HashSet<>();
        for (Wait.Data data : awaited) {
            Sought sought = new Sought(job.id().tenant(), data.path());
            current.add(sought);
            Search search = searches.computeIfAbsent(sought, unused -> new Search());
            search.deadlines.put(waiter, data.deadline());
            if (search.next == null) {
                lookIn(0, sought, search);
            }
        }
        Sets.difference(requireNonNullElse(before, Set.of()), current).forEach(sought -> leave(sought, waiter));
        if (!current.isEmpty()) {
            bySequence.put(job.sequence(), current);
        }
    }

    private void leave(Sought sought, AttemptKey waiter) {
        Search search = searches.get(sought);
        if (search != null && search.deadlines.remove(waiter) != null) {
            search.told.remove(waiter);
            if (search.deadlines.isEmpty()) {
                searches.remove(sought);
                requireNonNull(search.next).cancel(false);
            }
        }
    }

    private void lookIn(long delayMs, Sought sought, Search search) {
        if (!closed) {
            search.next = lanes.computeIfAbsent(
                            List.of(sought.tenant, Location.parse(sought.path).root()), unused -> new Lane())
                    .start(() -> look(sought, search), delayMs);
        }
    }

    private void look(Sought sought, Search search) {
        Location pattern = Location.parse(sought.path);
        RateLimiter limit = limits.computeIfAbsent(pattern.root(), unused -> RateLimiter.create(callsPerSecond));
        // Only a look that began after a job's deadline ends its wait: the data may have come while nobody looked.
        Instant began = Instant.now();
        try {
            if (lookout.finds(sought.tenant, pattern, limit::acquire)) {
                conclude(sought, search, Set.of(sought.path), null);
            } else {
                goOn(sought, search, "", began);
            }
        } catch (JobException e) {
            conclude(sought, search, Set.of(), e.error());
        } catch (Throwable e) {
            // An Error is caught too, since otherwise no further look would be scheduled.
            goOn(
                    sought,
                    search,
                    Diagnosis.waitingFor("looking for its data", e),
                    Diagnosis.isOutage(e) ? Instant.MIN : began);
        }
    }

    private synchronized void conclude(Sought sought, Search search, Set<String> found, @Nullable JobError failure) {
        if (searches.remove(sought, search)) {
            search.deadlines
                    .keySet()
                    .forEach(job -> observer.accept(new Observation.Looked(job, found, null, failure)));
        }
    }

    private synchronized void goOn(Sought sought, Search search, String trouble, Instant missingAt) {
        if (search.deadlines.isEmpty()) {
            return;
        }
        boolean hasChanged = !Diagnosis.isSameCause(search.trouble, trouble);
        if (hasChanged) {
            search.trouble = trouble;
            search.told.clear();
        }
        search.deadlines.forEach((job, deadline) -> {
            if (!missingAt.isBefore(deadline)) {
                observer.accept(new Observation.Looked(job, Set.of(), null, timeout(sought, deadline, trouble)));
            } else if (trouble.isEmpty() ? hasChanged : search.told.add(job)) {
                observer.accept(new Observation.Looked(job, Set.of(), trouble.isEmpty() ? null : trouble, null));
            }
        });
        long ageMs = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - search.startNanos);
        lookIn(Longs.constrainToRange(ageMs / 10, SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS), sought, search);
    }

    private static JobError timeout(Sought sought, Instant deadline, String trouble) {
        return new JobError(
                ErrorCode.INPUT_NOT_FOUND,
                Texts.quote(sought.path) + " had not appeared when waitTimeout ran out at " + deadline + "."
                        + (trouble.isEmpty() ? "" : " The job was waiting for " + trouble + ".")
                        + " Check the path and whatever writes it, then rerun the job.");
    }

    @Override
    public synchronized void close() {
        closed = true;
        lanes.values().forEach(Lane::stop);
    }
}
