package dev.bobbin.dispatch;

import static java.util.Objects.requireNonNull;

import dev.bobbin.engine.Diagnosis;
import dev.bobbin.model.Backoff;
import dev.bobbin.model.JobException;
import dev.bobbin.model.state.Attempt.Phase;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Observation;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One step of one attempt, tried until it has an answer or its phase is over. Between tries it holds no thread, and the
 * job says what it is waiting for.
 */
final class Effect {
    private static final int MAX_TRIES_WITHOUT_OUTAGE = 3;
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(3));

    /** The work itself. */
    interface Step {
        Observation run() throws IOException;
    }

    private final JobState job;
    private final Step step;
    private final UnaryOperator<Failure> ifFailed;
    private final ScheduledExecutorService pool;
    private final Consumer<Observation> observer;
    private @Nullable Future<?> next;
    private boolean abandoned;
    private boolean answered;
    private String heldBy = "";
    private int tries;
    private int pauses;

    /** If the step is given up, its failure passes through {@code ifFailed}, which may replace it. */
    Effect(
            JobState job,
            Step step,
            UnaryOperator<Failure> ifFailed,
            ScheduledExecutorService pool,
            Consumer<Observation> observer) {
        this.job = job;
        this.step = step;
        this.ifFailed = ifFailed;
        this.pool = pool;
        this.observer = observer;
    }

    /** Every wait is both logged and shown. */
    static Observation held(JobState job, String reason) {
        JobLines.warn(job, "is waiting for " + reason, null);
        return new Observation.Held(job.attemptKey(), job.phase(), reason);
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

    /** For a step that neither answers nor throws, or that waits for a thread behind such steps. */
    synchronized void reportIfSilent(Duration silence) {
        if (!answered && heldBy.isEmpty() && !isOver()) {
            heldBy = phaseName() + " to finish, which has taken over " + silence.toSeconds() + " s";
            observer.accept(held(job, heldBy));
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
            JobLines.warn(job, "failed while " + phaseName(), e);
            seen = failed(Diagnosis.ofStep(phaseName(), e));
        }
        answer(seen);
    }

    private synchronized void answer(Observation seen) {
        answered = true;
        observer.accept(seen);
    }

    /** A job never ends while its application may be running, or while its output may be half in place. */
    private boolean shouldGiveUp(Throwable thrown) {
        boolean mustFinish =
                switch (job.phase()) {
                    case PUBLISHING, STOPPING -> true;
                    case SUBMITTING -> requireNonNull(job.attempt().launch()).applicationId() != null;
                    case STAGING, RUNNING, ENDED -> false;
                };
        return !mustFinish && !Diagnosis.isOutage(thrown) && ++tries >= MAX_TRIES_WITHOUT_OUTAGE;
    }

    private synchronized void tryAgain(Throwable thrown) {
        String reason = Diagnosis.waitingFor(phaseName(), thrown);
        if (!Diagnosis.isSameCause(heldBy, reason) && !isOver()) {
            heldBy = reason;
            if (!Diagnosis.isOutage(thrown)) {
                JobLines.warn(job, "met an error while " + phaseName(), thrown);
            }
            observer.accept(held(job, reason));
        }
        startIn(BACKOFF.after(++pauses).toMillis());
    }

    private synchronized boolean isOver() {
        return abandoned || pool.isShutdown();
    }

    private Observation failed(Failure failure) {
        return job.phase() == Phase.STOPPING
                ? new Observation.Stopped(job.attemptKey(), List.of(), "", 0)
                : new Observation.Concluded(job.attemptKey(), job.phase(), Conclusion.failed(ifFailed.apply(failure)));
    }

    private String phaseName() {
        return job.phase() == Phase.RUNNING
                ? "reading its outcome"
                : job.phase().name().toLowerCase(Locale.ROOT);
    }
}
