package dev.bobbin.jobtype.wordcount.output;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.List;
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
abstract class PublisherContract extends PublisherCase {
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

    /** The old leader wakes up and finishes first. It is the paused one whose word counts. */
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

    @ParameterizedTest
    @ValueSource(strings = {"_METADATA", "_SUCCESS"})
    void theCleanUpLeavesWhatAnotherJobHasPublishedSince(String stopAt) throws IOException {
        Location target = new Run(newTarget(), 2, false).finish().destination.target();
        Run abandoned = new Run(target, 1, true).describe(steps).publishHalf(stopAt);
        Run newer = new Run(target, 3, true).finish();

        abandoned.cleanUp();

        newer.assertPublished();
    }

    @ParameterizedTest
    @CsvSource({"_METADATA,false", "_SUCCESS,false", "_METADATA,true"})
    void finishesOrCleansUpWhatTheFirstReleaseLeftHalfDone(String stopAt, boolean resumed) throws IOException {
        Run old = new Run(newTarget(), 2, false).finish();
        Location target = old.destination.target();
        Run run = new Run(target, 1, true).describe(steps).publishHalf(stopAt).asFirstRelease();

        if (resumed) {
            run.publish(steps);
        }
        run.cleanUp();

        (resumed || target.isS3() ? run : old).assertPublished();
    }

    @Test
    void narrowedGrantsStopOnlyAJobThatHasNotBegun() throws IOException {
        Run old = new Run(newTarget(), 2, false).finish();
        Location target = old.destination.target();
        FileFaults.Calls<Void> forbidden = () -> {
            throw new JobException(ErrorCode.FORBIDDEN, "narrowed");
        };

        Run refused = new Run(target, 1, true).describe(steps);
        assertRefused(ErrorCode.FORBIDDEN, () -> new Publisher(steps, refused.destination).publishIfAllowed(forbidden));
        refused.cleanUp();
        old.assertPublished();

        Run begun = new Run(target, 1, true).describe(steps).publishHalf("_METADATA");
        new Publisher(steps, begun.destination).publishIfAllowed(forbidden);
        // As after a takeover, when the result is in place and the ledger does not know yet.
        new Publisher(steps, begun.destination).publishIfAllowed(forbidden);
        begun.cleanUp().assertPublished();
    }

    @Test
    void aRefusalToTidyUpAfterPublishingIsOnlyAWarning() throws IOException {
        Location target = new Run(newTarget(), 2, false).finish().destination.target();
        Run run = new Run(target, 1, true).describe(steps).publishHalf("_METADATA");
        FileSteps refusing = through((method, args) -> {
            if (method.getName().equals("abortUpload")
                    || (method.getName().equals("delete")
                            && ((Location) args[0]).name().contains("-replaced-"))) {
                throw new AccessDeniedException("not yours");
            }
        });

        assertThat(run.publishAsJob(refusing)).singleElement().asString().contains("is whole", "not yours");

        assertThat(read(target)).containsAllEntriesOf(run.expected());
        run.cleanUp().assertPublished();
    }

    @Test
    void somebodyElsesFileInAHalfPublishedTargetCostsNoResult() throws IOException {
        Run old = new Run(newTarget(), 2, false).finish();
        Location target = old.destination.target();
        Run run = new Run(target, 1, true).describe(steps).publishHalf("_METADATA");
        write(target.child("notes.txt"), "mine");

        if (target.isS3()) {
            run.publishAsJob(steps);
            steps.delete(target.child("notes.txt"));
        } else {
            assertRefused(ErrorCode.OUTPUT_EXISTS, () -> run.publishAsJob(steps));
            assertThatThrownBy(run::cleanUp).hasMessageContaining("The earlier result is kept in");
            steps.delete(target);
        }
        run.cleanUp();

        (target.isS3() ? run : old).assertPublished();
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

    @Test
    void describingTwiceShowsNothingAndDoesNoHarm() throws IOException {
        Run run = new Run(newTarget(), 2, false).describe(steps).describe(steps);

        assertThat(steps.status(run.destination.target())).isEmpty();
        run.publish(steps).cleanUp().assertPublished();
    }

    @Test
    void replacesOnlyAnEarlierResultAndOnlyWhenAsked() throws IOException {
        Location foreign = newTarget();
        write(foreign.child("part-r-00000"), "theirs");
        write(foreign.child("_METADATA"), "{\"format\": \"theirs\"}");
        Location annotated = new Run(newTarget(), 1, false).finish().destination.target();
        write(annotated.child("notes.txt"), "mine");
        Location earlier = new Run(newTarget(), 1, false).finish().destination.target();

        for (Location target : List.of(foreign, annotated, earlier)) {
            Map<String, String> before = read(target);
            Run run = new Run(target, 1, !target.equals(earlier)).describe(steps);

            assertRefused(ErrorCode.OUTPUT_EXISTS, () -> run.publish(steps));

            run.cleanUp();
            assertThat(read(target)).isEqualTo(before);
        }
    }

    @Test
    void keepsTheEarlierResultWhenTheNewOneIsRefused() throws IOException {
        Run old = new Run(newTarget(), 2, false).finish();
        Run run = new Run(old.destination.target(), 1, true).describe(steps);
        FileSteps overQuota = through((method, args) -> {
            boolean bringsNewResult = method.getName().equals("sendUpload")
                    || (method.getName().equals("rename")
                            && ((Location) args[0]).name().equals("result"));
            if (bringsNewResult) {
                throw new IOException("over quota");
            }
        });

        assertThatThrownBy(() -> run.publish(overQuota)).hasMessage("over quota");

        run.cleanUp();
        old.assertPublished();
    }

    @Test
    void publishesAPartLargerThanOneUploadRequest() throws IOException {
        Run run = new Run(newTarget(), 1, false);
        String part = "0123456789\t1\n".repeat(700_000);
        write(run.destination.result().child("part-r-00000"), part);

        Location target = run.finish().destination.target();

        assertThat(part.equals(read(target).get("part-r-00000"))).isTrue();
    }

    @Test
    void failsWhenTheResultWasLost() throws IOException {
        Run run = new Run(newTarget(), 1, false).describe(steps).lose();

        assertRefused(ErrorCode.TASK_FAILED, () -> run.publish(steps));
        assertThat(steps.list(run.destination.target().parent())).isEmpty();
    }
}
