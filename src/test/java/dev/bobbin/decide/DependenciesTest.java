package dev.bobbin.decide;

import static dev.bobbin.model.state.Failure.Kind.PERMANENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DependenciesTest extends DeciderCase {
    @Test
    void aJobMayNameADependencyThatArrivesLater() {
        submit("count", request -> request.after = List.of("pull"));
        submit("pull");
        pass(Duration.ofHours(1));
        assertThat(waitsOf(job("count"))).containsExactly("pull");

        succeed("pull");

        assertThat(runningIds()).containsExactly("count");
    }

    @Test
    void anUnknownDependencyIsAwaitedOnlyWhileThereIsADispatcher() {
        submit("count", request -> request.after = List.of("typo"));
        now = now.plus(Duration.ofHours(1));
        restartWith(limits);
        pass(Duration.ofMinutes(9));
        assertThat(job("count").status()).isEqualTo(JobStatus.PENDING);

        pass(Duration.ofMinutes(1));

        assertThat(job("count").error().message()).contains("'typo'");
    }

    @Test
    void aDependencyMayBeForgottenOnceItHasSucceeded() {
        submit("quick");
        submit("slow", request -> request.timeout = Duration.ofDays(30));
        submit("both", request -> request.after = List.of("quick", "slow"));
        succeed("quick");
        pass(Duration.ofDays(8));
        assertThat(ledger.view().jobs().find(new JobId("quick"))).isEmpty();

        succeed("slow");

        assertThat(runningIds()).containsExactly("both");
    }

    @Test
    void aFailureFailsALongChainOfDependents() {
        restartWith(limits(20, 100_000));
        List<Command> chain = IntStream.range(0, 20_000)
                .mapToObj(link -> kafka(
                        "j" + link,
                        new Action.Submit(Requests.of(
                                request -> request.after = link == 0 ? List.of() : List.of("j" + (link - 1))))))
                .toList();
        decide(List.of(), chain);

        assertThat(conclude("j0", PERMANENT).results()).hasSize(20_000);
        assertThat(job("j19999").failedAs(ErrorCode.DEPENDENCY_FAILED)).isTrue();
    }

    @Test
    void cyclesAreRejectedEvenThroughAName() {
        assertThat(rejection(submit("self", request -> request.after = List.of("self"))))
                .isEqualTo(ErrorCode.INVALID_REQUEST);
        submit("a", request -> {
            request.after = List.of("b");
            request.name = "nightly";
        });
        assertThat(rejection(submit("b", request -> request.after = List.of("a"))))
                .isEqualTo(ErrorCode.INVALID_REQUEST);
        assertThat(rejection(submit("b", request -> request.name = "nightly"))).isEqualTo(ErrorCode.INVALID_REQUEST);

        submit("b");

        assertThat(runningIds()).containsExactly("b");
    }

    @Test
    void aDownstreamRerunWaitsForTheNewJobs() {
        submit("pull");
        submit("other");
        submit("count", request -> request.after = List.of("pull", "other"));
        submit("report", request -> request.after = List.of("count"));
        succeed("other");
        conclude("pull", PERMANENT);

        List<JobState> reruns = List.copyOf(send("pull.2", new Action.Rerun(new JobId("pull"), true, false))
                .jobs()
                .values());

        assertThat(reruns)
                .extracting(job -> job.submission().rerunOf().value())
                .containsExactly("pull", "count", "report");
        assertThat(waitsOf(reruns.get(1))).containsExactly("pull.2");
        assertThat(waitsOf(reruns.get(2))).containsExactly(reruns.get(1).id().value());
        assertThat(send("pull.2", new Action.Rerun(new JobId("pull"), true, false))
                        .jobs())
                .isEmpty();
    }

    @Test
    void aSecondDownstreamRerunDoesNotRepeatWhatTheFirstDid() {
        failPullBeforeItsCount();
        JobId count = rerun("pull", "pull.2", true).get(1).id();
        succeed("pull.2");
        succeed(count.value());

        assertThat(rejection(send("pull.3", new Action.Rerun(new JobId("pull"), true, false))))
                .isEqualTo(ErrorCode.CONFLICT);
        assertThat(rerun("pull", "pull.3", false)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"pull, true", "pull, false", "pull.2, true", "pull.2, false"})
    void afterAFailedRerunEitherJobBringsItsDependentsBackOnce(String again, boolean firstDownstream) {
        failPullBeforeItsCount();
        rerun("pull", "pull.2", firstDownstream);
        conclude("pull.2", PERMANENT);

        List<JobState> reruns = rerun(again, "pull.3", true);

        assertThat(reruns).hasSize(2);
        assertThat(waitsOf(reruns.get(1))).containsExactly("pull.3");
        assertThat(ledger.view().jobs().membersOf(reruns.get(0).submission().group()))
                .extracting(JobOutline::id)
                .containsExactly(reruns.get(0).id(), reruns.get(1).id());
        assertThat(ledger.view().jobs().triesOf(JobOutline.of(reruns.get(0))))
                .extracting(job -> job.id().value())
                .containsExactly("pull", "pull.2", "pull.3");
    }

    @Test
    void aDependentThatIsRerunOnItsOwnFollowsTheRerunOfItsDependency() {
        failPullBeforeItsCount();
        rerun("pull", "pull.2", false);

        assertThat(waitsOf(rerun("count", "count.2", false).get(0))).containsExactly("pull.2");
    }

    @Test
    void aRerunOfASuccessIsNewWork() {
        failPullBeforeItsCount();
        rerun("pull", "pull.2", false);
        succeed("pull.2");

        List<JobState> reruns = rerun("pull.2", "pull.3", true);

        assertThat(ledger.view().jobs().triesOf(JobOutline.of(reruns.get(0))))
                .extracting(JobOutline::id)
                .containsExactly(new JobId("pull.3"));
    }

    @Test
    void aRerunNeedsAFinishedJobAndForceForAnUnknownOutcome() {
        submit("a");
        assertThat(rejection(send("a.2", new Action.Rerun(new JobId("a"), false, true))))
                .isEqualTo(ErrorCode.CONFLICT);
        conclude("a", Failure.permanent(new JobError(ErrorCode.OUTCOME_UNKNOWN, "forgotten")));
        assertThat(rejection(send("a.2", new Action.Rerun(new JobId("a"), false, false))))
                .isEqualTo(ErrorCode.CONFLICT);

        send("a.2", new Action.Rerun(new JobId("a"), false, true));

        assertThat(runningIds()).containsExactly("a.2");
    }

    private void failPullBeforeItsCount() {
        submit("pull");
        submit("count", request -> request.after = List.of("pull"));
        conclude("pull", PERMANENT);
    }

    private List<JobState> rerun(String target, String id, boolean downstream) {
        return List.copyOf(send(id, new Action.Rerun(new JobId(target), downstream, false))
                .jobs()
                .values());
    }

    @Test
    void inputFromIsRejectedAtOnceUnlessItNamesAnIngest() {
        submit("count");
        submit("pull", request -> request.type = "ftp-ingest");

        assertThat(rejection(submit("wrong", readingFrom("count")))).isEqualTo(ErrorCode.INVALID_REQUEST);
        submit("right", readingFrom("pull"));
        assertThat(job("right").status()).isEqualTo(JobStatus.PENDING);
    }

    @Test
    void inputFromFailsAsSoonAsTheJobThatItAwaitsTurnsOutNotToBeAnIngest() {
        submit("early", readingFrom("count"));
        submit("follower", request -> request.after = List.of("count"));

        submit("count");

        assertThat(job("early").failedAs(ErrorCode.INVALID_REQUEST)).isTrue();
        assertThat(job("follower").status()).isEqualTo(JobStatus.PENDING);
    }

    private static Consumer<Requests> readingFrom(String source) {
        return request -> {
            request.inputFrom = source;
            request.after = List.of(source);
        };
    }

    @Test
    void aRerunTooManyDoesNotHideTheOneThatSucceeded() {
        failPullBeforeItsCount();
        rerun("pull", "pull.2", false);
        succeed("pull.2");
        rerun("pull", "pull.3", false);
        conclude("pull.3", PERMANENT);

        assertThat(rerun("count", "count.2", false).get(0).dependencies()).containsExactly(new JobId("pull.2"));
    }
}
