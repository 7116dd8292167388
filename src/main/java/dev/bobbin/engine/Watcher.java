package dev.bobbin.engine;

import static java.util.Objects.requireNonNull;

import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.threads.Daemons;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Follows all of a runner's runs with one thread and one poll. */
public final class Watcher implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Watcher.class);
    private static final Duration IDLE_INTERVAL = Duration.ofSeconds(2);
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(1);
    /** An ApplicationMaster takes a few seconds to start even on an idle cluster. */
    private static final Duration USUAL_WAIT = Duration.ofSeconds(10);
    /** Polls take at most about a fifth of the time, however slow a large cluster's answers are. */
    private static final int PAUSE_PER_POLL_TIME = 4;

    /** Called on the watcher's thread, so it must not block. */
    public interface Listener {
        /** At most once a second for each run. */
        void progressed(JobState job, RunStatus status);

        void ended(JobState job, RunStatus end);

        /** Once for each cause, in words that follow "waiting for". Progress is reported when it has passed. */
        void held(JobState job, String reason);
    }

    private static final class Watch {
        final JobState job;
        final Pace pace = new Pace(System.nanoTime());

        @Nullable
        RunStatus reported;

        long reportedAt;
        long movingAt = System.nanoTime();
        String heldBy = "";

        Watch(JobState job) {
            this.job = job;
        }
    }

    private final Poller poller;
    private final Duration usualWait;
    private final Predicate<AttemptKey> hasEnded;
    private final Listener listener;
    private final Map<AttemptKey, Watch> watches = new HashMap<>();
    private final Thread thread;
    private volatile boolean closed;
    private boolean failing;

    public Watcher(String name, Poller poller, Predicate<AttemptKey> hasEnded, Listener listener) {
        this(name, poller, USUAL_WAIT, hasEnded, listener);
    }

    Watcher(String name, Poller poller, Duration usualWait, Predicate<AttemptKey> hasEnded, Listener listener) {
        this.poller = poller;
        this.usualWait = usualWait;
        this.hasEnded = hasEnded;
        this.listener = listener;
        this.thread = Daemons.named("watcher-" + name).newThread(this::run);
    }

    public void start() {
        thread.start();
    }

    public synchronized void watch(JobState job) {
        watches.put(job.attemptKey(), new Watch(job));
        notifyAll();
    }

    public synchronized boolean forget(AttemptKey attempt) {
        return watches.remove(attempt) != null;
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }

    private void run() {
        try {
            while (!closed) {
                long start = System.nanoTime();
                poll(current());
                long pause =
                        Math.max(poller.pollInterval().toNanos(), PAUSE_PER_POLL_TIME * (System.nanoTime() - start));
                TimeUnit.NANOSECONDS.sleep(Math.min(pause, IDLE_INTERVAL.toNanos()));
                awaitNextLook(start);
            }
        } catch (InterruptedException e) {
            // Closed.
        }
    }

    private synchronized Map<AttemptKey, Watch> current() {
        return Map.copyOf(watches);
    }

    /** With nothing to watch it still polls now and then, for runs whose attempt has ended. */
    private synchronized void awaitNextLook(long lastLook) throws InterruptedException {
        while (true) {
            long now = System.nanoTime();
            long pause = watches.values().stream()
                    .mapToLong(watch -> poller.isRemote() ? watch.pace.pause(now) : 0)
                    .reduce(IDLE_INTERVAL.toNanos(), Math::min);
            if (now - lastLook >= pause) {
                return;
            }
            TimeUnit.NANOSECONDS.timedWait(this, lastLook + pause - now);
        }
    }

    private void poll(Map<AttemptKey, Watch> watched) {
        Map<AttemptKey, Launch> launches = new HashMap<>();
        watched.forEach((attempt, watch) ->
                launches.put(attempt, requireNonNull(watch.job.attempt().launch())));
        try {
            poller.poll(launches, hasEnded)
                    .forEach((attempt, status) -> report(requireNonNull(watched.get(attempt)), status));
            failing = false;
        } catch (Throwable e) {
            // Errors too: without this thread, no job would ever end.
            if (!failing && !closed) {
                LOG.warnf("Cannot see the running jobs, and will keep trying: %s", e);
            }
            failing = true;
            String reason = Diagnosis.waitingFor("reading its status", e);
            watched.values().forEach(watch -> hold(watch, reason));
        }
    }

    private void hold(Watch watch, String reason) {
        if (!closed && !Diagnosis.isSameCause(watch.heldBy, reason)) {
            watch.heldBy = reason;
            listener.held(watch.job, reason);
        }
    }

    private void report(Watch watch, RunStatus status) {
        if (status.state() != RunStatus.State.RUNNING) {
            if (forget(watch.job.attemptKey())) {
                listener.ended(watch.job, status);
            }
            return;
        }
        watch.pace.saw(status, System.nanoTime());
        if (status.waitingFor().isEmpty()) {
            watch.movingAt = System.nanoTime();
        } else if (System.nanoTime() - watch.movingAt >= usualWait.toNanos()) {
            hold(watch, status.waitingFor());
            return;
        }
        RunStatus last = watch.reported;
        boolean news = last == null
                ? status.trackingUrl() != null || status.progress() > 0
                : System.nanoTime() - watch.reportedAt >= PROGRESS_INTERVAL.toNanos() && !status.equals(last);
        if (news || !watch.heldBy.isEmpty()) {
            watch.reported = status;
            watch.reportedAt = System.nanoTime();
            watch.heldBy = "";
            listener.progressed(watch.job, status);
        }
    }
}
