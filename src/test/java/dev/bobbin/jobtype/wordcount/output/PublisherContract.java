package dev.bobbin.jobtype.wordcount.output;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a publisher replaces, keeps and refuses. A subclass runs these and the inherited tests on one kind of target. */
abstract class PublisherContract extends InterruptedPublisherContract {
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
