package dev.bobbin.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.state.Attempt.Phase;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Observation;
import dev.bobbin.testing.Inbox;
import dev.bobbin.testing.TestJobs;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class EffectTest {
    private final Inbox<Observation> seen = new Inbox<>();
    private final AtomicInteger tries = new AtomicInteger();
    private final Queue<Runnable> due = new ArrayDeque<>();

    /** Runs nothing by itself, so that no test sits through a pause. */
    private final ScheduledExecutorService pool = new ScheduledThreadPoolExecutor(0) {
        @Override
        public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
            due.add(task);
            return null;
        }
    };

    @Test
    void anOutageIsWaitedOutAndReportedAgainOnlyWhenItsCauseChanges() throws InterruptedException {
        List<Throwable> faults = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            faults.add(new IOException("Status Code: 503; Request ID: A" + i));
        }
        faults.add(new ConnectException("Connection refused"));

        run(Phase.STAGING, faults);

        assertThat(seen.next(Observation.Held.class).reason())
                .isEqualTo("Hadoop to answer (Status Code: 503; Request ID: A0)");
        assertThat(seen.next(Observation.Held.class).reason()).isEqualTo("Hadoop to answer (Connection refused)");
        seen.next(Observation.Submitted.class);
    }

    @ParameterizedTest
    @CsvSource({"PUBLISHING, publishing", "STOPPING, stopping", "SUBMITTING, submitting"})
    void aStepThatMustFinishOutlastsUnknownErrorsAndNamesThem(Phase phase, String doing) throws InterruptedException {
        List<Throwable> faults = new ArrayList<>(Collections.nCopies(10, new IOException("odd")));
        faults.addAll(Collections.nCopies(10, new OutOfMemoryError("heap")));

        JobState job = run(phase, faults);

        assertThat(seen.next())
                .isEqualTo(new Observation.Held(
                        job.attemptKey(), phase, "another try at " + doing + " (java.io.IOException: odd)"));
        assertThat(seen.next(Observation.Held.class).reason()).contains("OutOfMemoryError");
        seen.next(Observation.Submitted.class);
    }

    @ParameterizedTest
    @EnumSource(names = {"STAGING", "RUNNING"})
    void anyOtherStepIsGivenUpAfterThreeUnknownErrors(Phase phase) throws InterruptedException {
        run(phase, Collections.nCopies(10, new IllegalStateException("odd")));

        seen.next(Observation.Held.class);
        assertThat(failure().code()).isEqualTo(ErrorCode.INTERNAL_ERROR);
        assertThat(tries).hasValue(3);
    }

    @Test
    void aRefusalEndsEvenPublishingAtOnce() throws InterruptedException {
        run(Phase.PUBLISHING, List.of(new JobException(ErrorCode.OUTPUT_EXISTS, "Taken.")));

        assertThat(failure()).isEqualTo(new JobError(ErrorCode.OUTPUT_EXISTS, "Taken."));
        assertThat(tries).hasValue(1);
    }

    @Test
    void anEffectThatIsAbandonedDuringATryReportsNothingAndTriesNoMore() {
        AtomicReference<Effect> effect = new AtomicReference<>();
        Effect.Step step = () -> {
            effect.get().abandon();
            throw new IOException("odd");
        };
        effect.set(new Effect(TestJobs.in(Phase.PUBLISHING), step, UnaryOperator.identity(), pool, seen));

        effect.get().startIn(0);
        due.remove().run();

        assertThat(due).isEmpty();
        assertThat(seen.unread()).isEmpty();
    }

    private JobError failure() throws InterruptedException {
        return seen.next(Observation.Concluded.class).conclusion().failure().error();
    }

    /** The step throws each fault in turn, and then answers. */
    private JobState run(Phase phase, List<Throwable> faults) {
        JobState job = TestJobs.in(phase);
        Effect.Step step = () -> {
            int number = tries.getAndIncrement();
            if (number < faults.size()) {
                Throwables.throwIfUnchecked(faults.get(number));
                throw (IOException) faults.get(number);
            }
            return new Observation.Submitted(job.attemptKey());
        };
        new Effect(job, step, UnaryOperator.identity(), pool, seen).startIn(0);
        while (!due.isEmpty()) {
            due.remove().run();
        }
        return job;
    }
}
