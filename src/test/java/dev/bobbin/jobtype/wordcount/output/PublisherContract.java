package dev.bobbin.jobtype.wordcount.output;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
        Run run = new Run(newTarget(), 1, false).describe(steps).cleanUp();

        assertThatThrownBy(() -> run.publish(steps)).isInstanceOfAny(IOException.class, JobException.class);
        assertThat(steps.list(run.destination.target().parent())).isEmpty();
    }
}
