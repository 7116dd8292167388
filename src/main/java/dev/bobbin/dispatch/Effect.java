package dev.bobbin.dispatch;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.bobbin.engine.Diagnosis;
import dev.bobbin.engine.Outages;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Attempt.Phase;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Observation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One step of one attempt, tried until it has an answer or its phase is over. Outages are waited out, with no thread held. */
final class Effect {

    private static final int MAX_TRIES_WITHOUT_OUTAGE = 3;
    private static final long FIRST_PAUSE_MS = 200;
    private static final long MAX_PAUSE_MS = 3_000;

    /** The work itself. */
    interface Step {
        Observation run() throws IOException;
    }

    private final JobState job;
    private final Step step;
    private final ScheduledExecutorService pool;
    private final Consumer<Observation> observer;
    private @Nullable Future<?> next;
    private boolean abandoned;
    private boolean held;
    private int tries;
    private long pauseMs = FIRST_PAUSE_MS;

    Effect(JobState job, Step step, ScheduledExecutorService pool, Consumer<Observation> observer) {
        this.job = job;
        this.step = step;
        this.pool = pool;
        this.observer = observer;
    }

    static Observation heldBy(JobState job, Throwable outage) {
        String cause = Texts.firstLine(outage.getMessage());
        return new Observation.Held(job.attemptKey(), job.phase(), "Hadoop to answer (" + Texts.cap(cause, 300) + ")");
    }

    synchronized void startIn(long delayMs) {
        if (!abandoned && !pool.isShutdown()) {
            next = pool.schedule(this::tryOnce, delayMs, TimeUnit.MILLISECONDS);
        }
    }

    /** Only staging is worth interrupting: it can copy or list for a long time. */
    synchronized void abandon() {
        abandoned = true;
        if (next != null) {
            next.cancel(job.phase() == Phase.STAGING);
        }
    }

    private void tryOnce() {
        Observation seen;
        try {
            seen = step.run();
        } catch (JobException e) {
            seen = failed(Failure.permanent(e.error()));
        } catch (Throwable e) {
            // Errors too: a job must end even when its step ran out of memory.
            if (!shouldGiveUp(e)) {
                tryAgain(e);
                return;
            }
            seen = failed(failureOf(e));
        }
        observer.accept(seen);
    }

    /** A job never ends while its application may be running, so submitting and stopping do not give up. */
    private boolean shouldGiveUp(Throwable thrown) {
        boolean mayBeRunning = job.phase() == Phase.STOPPING
                || (job.phase() == Phase.SUBMITTING
                        && requireNonNull(job.attempt().launch()).applicationId() != null);
        return !mayBeRunning && !Outages.explain(thrown) && ++tries >= MAX_TRIES_WITHOUT_OUTAGE;
    }

    private void tryAgain(Throwable thrown) {
        if (!held && (tries == 0 || Outages.explain(thrown)) && !isOver()) {
            held = true;
            JobLines.warn(job, "waits, while " + phaseName() + ", after: " + thrown, null);
            observer.accept(heldBy(job, thrown));
        }
        long pause = pauseMs;
        pauseMs = Math.min(2 * pause, MAX_PAUSE_MS);
        startIn(pause);
    }

    private synchronized boolean isOver() {
        return abandoned || pool.isShutdown();
    }

    private Failure failureOf(Throwable thrown) {
        JobLines.warn(job, "failed while " + phaseName(), thrown);
        String cause = "The job failed while " + phaseName() + ": " + Texts.firstLine(thrown.toString());
        String trace = Throwables.getStackTraceAsString(thrown);
        boolean io = thrown instanceof IOException || thrown instanceof UncheckedIOException;
        return io
                ? Diagnosis.ofText(cause, trace)
                : new Failure(
                        new JobError(ErrorCode.INTERNAL_ERROR, cause + ". Report this with the job's logs."),
                        Failure.Kind.PERMANENT,
                        trace);
    }

    private Observation failed(Failure failure) {
        return job.phase() == Phase.STOPPING
                ? new Observation.Stopped(job.attemptKey(), List.of(), "")
                : new Observation.Concluded(job.attemptKey(), job.phase(), Conclusion.failed(failure));
    }

    private String phaseName() {
        return job.phase() == Phase.RUNNING
                ? "reading its outcome"
                : job.phase().name().toLowerCase(Locale.ROOT);
    }
}
