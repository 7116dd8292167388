package dev.bobbin.dispatch;

import static java.util.Objects.requireNonNull;

import dev.bobbin.engine.OpenEngines;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.engine.Watcher;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.Attempt.Phase;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.threads.Daemons;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jboss.logging.Logger;

/** Does for each running job what its committed phase calls for. A takeover calls it with the ledger, and nothing else. */
final class Effects implements Watcher.Listener, AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Effects.class);
    private static final int THREADS_PER_POOL = 8;
    private static final String FOLLOWING = "following";
    private static final String CHORES = "chores";
    private static final int SWEEP_SECONDS = 5;
    /** Longer than Hadoop's clients take to give up a call, so that an outage is reported with its cause. */
    private static final Duration USUAL_SILENCE = Duration.ofSeconds(30);

    private record Current(AttemptKey attempt, Phase phase, Runnable abandon) {}

    private final OpenEngines engines;
    private final Map<Launch.Runner, Watcher> watchers = new EnumMap<>(Launch.Runner.class);
    private final Steps steps;
    private final Workspace workspace;
    private final Consumer<Observation> observer;
    private final Map<JobId, Current> current = new HashMap<>();
    /** The runs whose live counters are being read. */
    private final Set<AttemptKey> reading = new HashSet<>();
    /** The newest status of each of those, unless a hold or the run's end has overtaken it. */
    private final Map<AttemptKey, RunStatus> unreported = new HashMap<>();
    // One for each tenant and kind of work, so that slow listings and copies delay no cancel, no result and no other
    // tenant.
    private final Map<String, ScheduledExecutorService> pools = new HashMap<>();

    private final ScheduledExecutorService watchdog = Daemons.scheduler("watchdog", 1);
    private final Duration usualSilence;

    Effects(OpenEngines engines, Steps steps, Workspace workspace, Consumer<Observation> observer) {
        this(engines, steps, workspace, observer, USUAL_SILENCE);
    }

    Effects(
            OpenEngines engines,
            Steps steps,
            Workspace workspace,
            Consumer<Observation> observer,
            Duration usualSilence) {
        this.usualSilence = usualSilence;
        this.engines = engines;
        this.steps = steps;
        this.workspace = workspace;
        this.observer = observer;
    }

    synchronized void start(Predicate<AttemptKey> hasEnded) {
        for (Launch.Runner runner : Launch.Runner.values()) {
            watchers.put(
                    runner,
                    new Watcher(runner.name().toLowerCase(Locale.ROOT), engines.poller(runner), hasEnded, this));
        }
        watchers.values().forEach(Watcher::start);
        for (var user : workspace.users()) {
            // A user's file system can hang.
            ScheduledExecutorService sweeper = Daemons.scheduler("sweep", 1);
            pools.put("sweep-" + pools.size(), sweeper);
            var unused = sweeper.scheduleWithFixedDelay(
                    () -> workspace.sweep(user, hasEnded), 0, SWEEP_SECONDS, TimeUnit.SECONDS);
        }
    }

    /** Call it only with a state that has been committed. */
    synchronized void follow(JobState job) {
        if (job.attempts().isEmpty() || !job.runsWork() || isCurrent(job)) {
            return;
        }
        Current before = current.remove(job.id());
        if (before != null) {
            before.abandon().run();
        }
        switch (job.phase()) {
            case STAGING -> run(job, () -> steps.stage(job), "staging");
            case SUBMITTING -> run(job, () -> steps.submit(job), FOLLOWING);
            case RUNNING -> watch(job);
            case PUBLISHING -> run(job, () -> steps.publish(job), "publishing");
            case STOPPING -> run(job, () -> steps.stop(job), FOLLOWING);
            case ENDED -> tidyUp(job);
        }
    }

    @Override
    public synchronized void ended(JobState job, RunStatus end) {
        if (isCurrent(job)) {
            if (end.state() == RunStatus.State.SUCCEEDED) {
                observer.accept(new Observation.RunSucceeded(job.attemptKey()));
            }
            unreported.remove(job.attemptKey());
            run(job, () -> steps.conclude(job, end), cause -> steps.unconcluded(job, cause), FOLLOWING);
        }
    }

    @Override
    public synchronized void progressed(JobState job, RunStatus status) {
        if (!isCurrent(job)) {
            return;
        }
        unreported.put(job.attemptKey(), status);
        // One read at a time for each run, so that a file system that hangs cannot make them pile up.
        if (reading.add(job.attemptKey())) {
            pool(CHORES, job).execute(() -> {
                Map<String, Long> counters = Map.of();
                try {
                    counters = steps.asOwnerOf(job, () -> steps.liveCounters(job));
                } catch (IOException | RuntimeException e) {
                    LOG.debugf(e, "No live counters for job %s", job.id());
                } finally {
                    reportProgress(job, counters);
                }
            });
        }
    }

    @Override
    public synchronized void held(JobState job, String reason) {
        if (isCurrent(job)) {
            // Progress that arrived after this would wipe out the reason.
            unreported.remove(job.attemptKey());
            observer.accept(Effect.held(job, reason));
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            current.clear();
            pools.values().forEach(ExecutorService::shutdownNow);
            watchdog.shutdownNow();
        }
        watchers.values().forEach(Watcher::close);
        engines.close();
    }

    private boolean isCurrent(JobState job) {
        Current known = current.get(job.id());
        return known != null && known.attempt().equals(job.attemptKey()) && known.phase() == job.phase();
    }

    private synchronized void reportProgress(JobState job, Map<String, Long> counters) {
        reading.remove(job.attemptKey());
        RunStatus status = unreported.remove(job.attemptKey());
        if (status != null) {
            // A job is not done before it is published.
            double progress = Math.min(0.99, status.progress());
            observer.accept(new Observation.Progressed(
                    job.attemptKey(),
                    Double.isNaN(progress) ? 0 : progress,
                    status.trackingUrl(),
                    Outcome.ofCounters(counters).withChildren(status.children())));
        }
    }

    private ScheduledExecutorService pool(String work, JobState job) {
        return pools.computeIfAbsent(work + "-" + job.id().tenant(), name -> Daemons.scheduler(name, THREADS_PER_POOL));
    }

    private void run(JobState job, Effect.Step step, String work) {
        run(job, step, UnaryOperator.identity(), work);
    }

    private void run(JobState job, Effect.Step step, UnaryOperator<Failure> ifFailed, String work) {
        Effect effect = new Effect(job, () -> steps.asOwnerOf(job, step::run), ifFailed, pool(work, job), observer);
        Future<?> alarm = watchdog.schedule(
                () -> effect.reportIfSilent(usualSilence), usualSilence.toMillis(), TimeUnit.MILLISECONDS);
        current.put(job.id(), new Current(job.attemptKey(), job.phase(), () -> {
            alarm.cancel(false);
            effect.abandon();
        }));
        effect.startIn(0);
    }

    private void watch(JobState job) {
        Watcher watcher = requireNonNull(
                watchers.get(requireNonNull(job.attempt().launch()).runner()));
        current.put(job.id(), new Current(job.attemptKey(), job.phase(), () -> watcher.forget(job.attemptKey())));
        watcher.watch(job);
    }

    /** After anything but success, tasks may still be writing; the sweep deletes those folders a little later. */
    private void tidyUp(JobState job) {
        Launch launch = job.attempt().launch();
        if (job.status() != JobStatus.SUCCEEDED || launch == null) {
            return;
        }
        pool(CHORES, job).execute(() -> {
            try {
                steps.asOwnerOf(job, () -> {
                    workspace.delete(workspace.of(launch).path());
                    return launch;
                });
            } catch (IOException | RuntimeException e) {
                LOG.debugf(e, "The folder of job %s is left to the sweep", job.id());
            }
        });
    }
}
