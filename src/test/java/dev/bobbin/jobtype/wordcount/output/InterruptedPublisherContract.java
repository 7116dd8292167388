package dev.bobbin.jobtype.wordcount.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.JobException;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stops a replica before each step that it takes, for good or for a while, on every route to a target. */
abstract class InterruptedPublisherContract extends PublisherCase {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSuccessorFinishesAfterACrashAtAnyStep(boolean overwrite) throws IOException {
        for (int step = 0; ; step++) {
            Location target = newTarget();
            Run old = overwrite ? new Run(target, 2, false).finish() : null;
            Run run = new Run(target, 1, overwrite).describe(steps);
            AtomicInteger left = new AtomicInteger(step);
            try {
                run.publish(before(() -> {
                    if (left.getAndDecrement() <= 0) {
                        throw new IllegalStateException("crash");
                    }
                }));
                assertThat(step).isPositive();
                run.cleanUp().assertPublished();
                return;
            } catch (IllegalStateException crash) {
                Map<String, String> seen = read(target);
                if (target.isS3() ? seen.containsKey("_SUCCESS") : !seen.isEmpty()) {
                    seen.keySet().removeIf(name -> name.startsWith("_bobbin-"));
                    assertThat(seen)
                            .as("after step %d", step)
                            .isIn(run.expected(), old == null ? null : old.expected());
                }
            }
            run.publish(steps).cleanUp().assertPublished();
        }
    }

    /** The successor finishes, and perhaps a newer job replaces its result, while the old leader sleeps. */
    @ParameterizedTest
    @CsvSource({"false,false,true", "true,false,false", "true,true,true", "true,true,false"})
    void aReplicaPausedAtAnyStepChangesNothingWhenItWakes(boolean overwrite, boolean newerJob, boolean cleanedUp)
            throws IOException {
        for (int step = 0; ; step++) {
            Location target = newTarget();
            if (overwrite) {
                new Run(target, 2, false).finish();
            }
            Run run = new Run(target, 1, overwrite).describe(steps);
            AtomicReference<Run> latest = new AtomicReference<>();
            FileSteps paused = pausedAt(step, () -> {
                run.publish(steps);
                if (cleanedUp) {
                    run.cleanUp();
                }
                latest.set(newerJob ? new Run(target, 3, true).finish() : run);
            });
            ignoringFailure(() -> run.publish(paused));
            if (latest.get() == null) {
                assertThat(step).isPositive();
                return;
            }
            if (!cleanedUp) {
                run.cleanUp();
            }
            latest.get().assertPublished();
            assertThat(steps.status(run.destination.attemptFolder())).isEmpty();
        }
    }

    /** The old leader wakes up and finishes while its successor is paused. The successor's outcome is the one recorded. */
    @Test
    void aSuccessorSucceedsWhenItsPredecessorOvertakesIt() throws IOException {
        for (int step = 0; ; step++) {
            Location target = newTarget();
            new Run(target, 1, false).finish();
            Run run = new Run(target, 1, true).describe(steps);
            AtomicBoolean overtaken = new AtomicBoolean();
            run.publish(pausedAt(step, () -> {
                run.publish(steps);
                overtaken.set(true);
            }));
            run.cleanUp().assertPublished();
            if (!overtaken.get()) {
                return;
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Fault.class)
    void oneResultSurvivesWholeWhenTheJobEndsOnAnErrorAtAnyStep(Fault fault) throws IOException {
        for (int step = 0; ; step++) {
            Run old = new Run(newTarget(), 2, false).finish();
            Location target = old.destination.target();
            Run run = new Run(target, 1, true).describe(steps);
            AtomicBoolean met = new AtomicBoolean();
            FileSteps faulty = faultyAt(step, fault, met);

            Throwable error = catchThrowable(() -> run.publishAsJob(faulty));
            run.cleanUp();

            if (error == null) {
                run.assertPublished();
            } else if (error instanceof JobException && target.isS3()) {
                old.assertPublished();
            } else {
                run.assertThisOrPublished(old);
            }
            if (!met.get()) {
                assertThat(step).isPositive();
                return;
            }
        }
    }

    @Test
    void aFirstResultIsWholeOrAbsentWhenTheJobEndsAtAnyStep() throws IOException {
        for (int step = 0; ; step++) {
            Run run = new Run(newTarget(), 1, false).describe(steps);
            AtomicBoolean met = new AtomicBoolean();
            FileSteps faulty = faultyAt(step, Fault.FOR_GOOD, met);

            ignoringFailure(() -> run.publishAsJob(faulty));
            run.cleanUp();

            assertThat(read(run.destination.target())).isIn(Map.of(), run.expected());
            if (!met.get()) {
                run.assertPublished();
                return;
            }
        }
    }

    @Test
    void aPublisherThatGoesOnAfterItsJobWasAbandonedSpoilsNothing() throws IOException {
        for (int step = 0; ; step++) {
            Run old = new Run(newTarget(), 2, false).finish();
            Run run = new Run(old.destination.target(), 1, true).describe(steps);
            AtomicBoolean abandoned = new AtomicBoolean();
            FileSteps paused = pausedAt(step, () -> {
                run.cleanUp();
                abandoned.set(true);
            });

            ignoringFailure(() -> run.publish(paused));

            if (!abandoned.get()) {
                assertThat(step).isPositive();
                return;
            }
            run.assertThisOrPublished(old);
        }
    }

    @Test
    void aPublisherThatGetsHalfwayDuringTheCleanUpSpoilsNothing() throws IOException {
        for (int step = 0; ; step++) {
            Run old = new Run(newTarget(), 2, false).finish();
            Run run = new Run(old.destination.target(), 1, true).describe(steps);
            AtomicBoolean woke = new AtomicBoolean();

            run.cleanUp(pausedAt(step, () -> {
                run.tryToPublishHalf("_SUCCESS");
                woke.set(true);
            }));

            run.assertThisOrPublished(old);
            if (!woke.get()) {
                assertThat(step).isPositive();
                return;
            }
        }
    }

    @Test
    void aCleanUpThatFailsAtAnyStepKeepsWhatItNeeds() throws IOException {
        for (int step = 0; ; step++) {
            Run old = new Run(newTarget(), 2, false).finish();
            Location target = old.destination.target();
            Run run = new Run(target, 1, true).describe(steps).publishHalf("_METADATA");
            AtomicBoolean met = new AtomicBoolean();
            FileSteps faulty = faultyAt(step, Fault.FOR_GOOD, met);

            ignoringFailure(() -> run.cleanUp(faulty));
            run.cleanUp();

            (target.isS3() ? run : old).assertPublished();
            if (!met.get()) {
                assertThat(step).isPositive();
                return;
            }
        }
    }

    @Test
    void describingLateChangesNothing() throws IOException {
        for (int step = 0; ; step++) {
            Run run = new Run(newTarget(), 1, false);
            FileSteps paused = pausedAt(step, run::finish);

            ignoringFailure(() -> run.describe(paused));

            if (steps.status(run.destination.target()).isEmpty()) {
                assertThat(step).isPositive();
                return;
            }
            run.assertPublished();
            assertThat(steps.status(run.destination.attemptFolder())).isEmpty();
        }
    }
}
