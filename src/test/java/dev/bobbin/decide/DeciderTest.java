package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.engine.Observation;
import dev.bobbin.job.Action;
import dev.bobbin.job.Attempt.Phase;
import dev.bobbin.job.AttemptKey;
import dev.bobbin.job.Claim;
import dev.bobbin.job.Command;
import dev.bobbin.job.Conclusion;
import dev.bobbin.job.ErrorCode;
import dev.bobbin.job.Failure;
import dev.bobbin.job.JobError;
import dev.bobbin.job.JobId;
import dev.bobbin.job.JobState;
import dev.bobbin.job.JobStatus;
import dev.bobbin.job.Launch;
import dev.bobbin.job.Origin;
import dev.bobbin.job.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeciderTest {
    private static final Failure PASSING =
            new Failure(new JobError(ErrorCode.TASK_FAILED, "node lost"), Failure.Kind.PASSING, "trace");
    private static final Failure PERMANENT = Failure.permanent(new JobError(ErrorCode.INPUT_NOT_FOUND, "no input"));

    private final MemoryLedger ledger = new MemoryLedger();
    private Limits limits = limits(20, 1_000);
    private Instant now = Instant.parse("2027-01-01T00:00:00Z");
    private Decider decider = ledger.restart(limits, now);
    private long offset;

    @Test
    void idsThatDifferInCaseAreTwoJobs() {
        submit("Daily");
        submit("daily");

        assertThat(job("Daily").attemptKey()).isNotEqualTo(job("daily").attemptKey());
    }

    @Test
    void aRepeatStartsNothingAndIsAnsweredUnderItsOwnHeaders() {
        submit("a");

        Decisions repeat = submit("a");

        assertThat(repeat.jobs()).isEmpty();
        assertThat(repeat.events())
                .singleElement()
                .extracting(Decisions.Event::headers)
                .isEqualTo(Map.of("correlation-id", "c1"));
    }

    @Test
    void anotherRequestUnderATakenIdIsRejectedAndLeavesTheJobAlone() {
        submit("a");
        JobState before = job("a");

        Decisions conflict = submit("a", request -> request.priority = 1);

        assertThat(rejection(conflict)).isEqualTo(ErrorCode.CONFLICT);
        assertThat(job("a")).isEqualTo(before);
    }

    @Test
    void theHighestPriorityStartsFirstAndThenTheOldest() {
        restartWith(limits(1, 1_000));
        submit("running");
        submit("old");
        submit("young");
        submit("urgent", request -> request.priority = 5);

        for (String next : List.of("running", "urgent", "old", "young")) {
            assertThat(runningIds()).containsExactly(next);
            succeed(next);
        }
    }

    @Test
    void tenantsTakeTurnsWhateverTheirBacklogOrPriority() {
        restartWith(limits(1, 1_000));
        List.of("red~1", "red~2", "red~3").forEach(id -> submit(id, request -> request.priority = 9));
        List.of("blue~1", "blue~2").forEach(this::submit);
        for (String next : List.of("red~1", "blue~1", "red~2", "blue~2", "red~3")) {
            assertThat(runningIds()).containsExactly(next);
            succeed(next);
        }
    }

    @Test
    void smallClaimsOfOneTenantDoNotPassAnothersLargeOneForEver() {
        submit("red~1", request -> request.claim = new Claim("server", 1, 2));
        submit("blue~whole", request -> request.claim = new Claim("server", 2, 2));
        submit("red~2", request -> request.claim = new Claim("server", 1, 2));
        assertThat(runningIds()).containsExactly("red~1");
        succeed("red~1");
        assertThat(runningIds()).containsExactly("blue~whole");
    }

    @Test
    void aJobThatEndedWhileNobodyLookedIsNotTimedOut() {
        for (String id : List.of("ended", "hung")) {
            submit(id, request -> request.timeout = Duration.ofMinutes(10));
            advanceTo(id, Phase.RUNNING);
        }
        now = now.plus(Duration.ofMinutes(15));
        restartWith(limits);
        pass(Duration.ofSeconds(1));
        succeed("ended");
        pass(Duration.ofMinutes(1));
        assertThat(job("ended").status()).isEqualTo(JobStatus.SUCCEEDED);
        assertThat(job("hung").phase()).isEqualTo(Phase.STOPPING);
    }

    @Test
    void aRestCallWithNoIdIsNeverDroppedSinceItMayHaveBeenAcknowledged() {
        restartWith(limits(1, 1));
        submit("running");
        submit("waiting");
        Command late = Requests.command(new Origin.Rest("1"), null, new Action.Submit(Requests.of(request -> {})), "c");
        assertThat(decide(List.of(), List.of(late)).jobs()).containsOnlyKeys(late.newJobId());
    }

    @Test
    void aFloodOfBadRecordsIsNotRememberedWhole() {
        Action bad = new Action.Reject(new JobError(ErrorCode.INVALID_REQUEST, "not JSON"));
        List<Command> flood =
                Stream.generate(() -> kafka(null, bad)).limit(20_002).toList();
        decide(List.of(), flood);
        assertThat(pass(Duration.ZERO).forgotten())
                .containsExactly(flood.get(0).rejectionId(), flood.get(1).rejectionId());
        assertThat(decide(List.of(), flood).results()).isEmpty();
    }

    @Test
    void aTenantStaysWithinItsOwnLimitAndHasNamesOfItsOwn() {
        List.of("red~1", "red~2", "red~3").forEach(this::submit);
        submit("blue~1", request -> request.name = "nightly");
        submit("1", request -> request.name = "nightly");
        submit("unknown~1");
        assertThat(runningIds()).containsExactlyInAnyOrder("red~1", "red~2", "blue~1", "1");
    }

    @Test
    void jobsOfOneNameRunInOrderWhateverTheirPriority() {
        submit("first", request -> request.name = "nightly");
        submit("second", request -> request.name = "nightly");
        submit("third", request -> {
            request.name = "nightly";
            request.priority = 9;
        });
        assertThat(job("third").waitingFor()).containsExactly("second");

        cancel("second");
        assertThat(job("third").waitingFor()).containsExactly("first");
        conclude("first", PERMANENT);

        assertThat(runningIds()).containsExactly("third");
    }

    @Test
    void aBusyResourceHoldsUpOnlyItsOwnJobs() {
        submit("a", request -> request.claim = new Claim("server", 3, 4));
        submit("b", request -> request.claim = new Claim("server", 2, 4));
        submit("c");
        assertThat(runningIds()).containsExactly("a", "c");

        succeed("a");

        assertThat(runningIds()).containsExactly("b", "c");
    }

    @Test
    void aJobMayNameADependencyThatArrivesLater() {
        submit("count", request -> request.after = List.of("pull"));
        submit("pull");
        pass(Duration.ofHours(1));
        assertThat(job("count").waitingFor()).containsExactly("pull");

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
    void passingFaultsAreRetriedWithDoublingPauses() {
        submit("a");
        conclude("a", PASSING);
        assertThat(job("a").retryTime()).isEqualTo(now.plusSeconds(5));
        pass(Duration.ofSeconds(5));
        conclude("a", PASSING);
        assertThat(job("a").retryTime()).isEqualTo(now.plusSeconds(10));
        pass(Duration.ofSeconds(10));

        conclude("a", PASSING);

        assertThat(job("a").status()).isEqualTo(JobStatus.FAILED);
        assertThat(job("a").attempts()).hasSize(3);
    }

    @Test
    void interruptionsDoNotUseUpAttemptsButAreBounded() {
        submit("a", request -> request.maxAttempts = 1);
        for (int i = 0; i < Attempts.MAX_INTERRUPTIONS; i++) {
            conclude("a", Failure.interrupted("restart"));
            assertThat(job("a").phase()).isEqualTo(Phase.STAGING);
        }

        conclude("a", Failure.interrupted("restart"));

        assertThat(job("a").status()).isEqualTo(JobStatus.FAILED);
    }

    @ParameterizedTest
    @CsvSource({
        "STAGING, cancel, KILLED", "SUBMITTING, cancel, KILLED", "RUNNING, cancel, KILLED",
                "PUBLISHING, cancel, SUCCEEDED",
        "STAGING, timeout, KILLED", "SUBMITTING, timeout, KILLED", "RUNNING, timeout, KILLED",
                "PUBLISHING, timeout, SUCCEEDED"
    })
    void aCancelOrATimeoutWinsUntilPublishingBegins(Phase phase, String cause, JobStatus expected) {
        submit("a", request -> request.timeout = Duration.ofMinutes(1));
        advanceTo("a", phase);
        AttemptKey attempt = job("a").attemptKey();

        Decisions first = cause.equals("cancel") ? cancel("a") : pass(Duration.ofMinutes(1));
        // Whatever was under way still reports its success.
        Decisions second = decide(
                List.of(
                        new Observation.Staged(attempt, new Launch("late", "application_1_9", Map.of())),
                        new Observation.Submitted(attempt),
                        new Observation.Concluded(attempt, Phase.RUNNING, Conclusion.succeeded(Outcome.NONE)),
                        new Observation.Concluded(attempt, Phase.PUBLISHING, Conclusion.succeeded(Outcome.NONE)),
                        new Observation.Stopped(attempt, List.of(), "")),
                List.of());

        assertThat(first.results())
                .as("no result while an application may run")
                .hasSize(phase == Phase.STAGING ? 1 : 0);
        assertThat(first.results().size() + second.results().size()).isOne();
        assertThat(job("a").status()).isEqualTo(expected);
    }

    @Test
    void theTimeoutDoesNotRunWhileAJobIsPending() {
        submit("first", request -> request.name = "n");
        submit("second", request -> {
            request.name = "n";
            request.timeout = Duration.ofSeconds(5);
        });
        pass(Duration.ofHours(1));

        succeed("first");

        assertThat(runningIds()).containsExactly("second");
    }

    @Test
    void aCancelThatOvertakesItsJobKillsItBeforeItStarts() {
        cancel("late");
        restartWith(limits);

        submit("late");

        assertThat(job("late").status()).isEqualTo(JobStatus.KILLED);
        assertThat(job("late").attempts()).isEmpty();
    }

    @Test
    void aCancelWhoseJobNeverComesIsRejected() {
        cancel("never");

        assertThat(rejection(pass(Duration.ofMinutes(10)))).isEqualTo(ErrorCode.JOB_NOT_FOUND);
    }

    @Test
    void aDownstreamRerunWaitsForTheNewJobs() {
        submit("pull");
        submit("other");
        submit("count", request -> request.after = List.of("pull", "other"));
        submit("report", request -> request.after = List.of("count"));
        succeed("other");
        conclude("pull", PERMANENT);

        List<JobState> reruns = List.copyOf(send("pull.2", new Action.Rerun(new JobId("pull"), true, false, "f"))
                .jobs()
                .values());

        assertThat(reruns)
                .extracting(job -> job.submission().rerunOf().value())
                .containsExactly("pull", "count", "report");
        assertThat(reruns.get(1).waitingFor()).containsExactly("pull.2");
        assertThat(reruns.get(2).waitingFor())
                .containsExactly(reruns.get(1).id().value());
        assertThat(send("pull.2", new Action.Rerun(new JobId("pull"), true, false, "f"))
                        .jobs())
                .isEmpty();
    }

    @Test
    void aRerunNeedsAFinishedJobAndForceForAnUnknownOutcome() {
        submit("a");
        assertThat(rejection(send("a.2", new Action.Rerun(new JobId("a"), false, true, "f"))))
                .isEqualTo(ErrorCode.CONFLICT);
        conclude("a", Failure.permanent(new JobError(ErrorCode.OUTCOME_UNKNOWN, "forgotten")));
        assertThat(rejection(send("a.2", new Action.Rerun(new JobId("a"), false, false, "f"))))
                .isEqualTo(ErrorCode.CONFLICT);

        send("a.2", new Action.Rerun(new JobId("a"), false, true, "f"));

        assertThat(runningIds()).containsExactly("a.2");
    }

    @Test
    void aRecordOlderThanTheRetentionIsRejected() {
        Command old = kafka("a", new Action.Submit(Requests.of(request -> {})));
        now = now.plus(Duration.ofDays(8));

        assertThat(rejection(decide(List.of(), List.of(old)))).isEqualTo(ErrorCode.REQUEST_EXPIRED);
    }

    @Test
    void aNewRecordAtAnOldOffsetIsNotTakenForARedelivery() {
        submit("a");
        offset = 0;
        now = now.plusSeconds(1);

        submit("b");

        assertThat(runningIds()).containsExactly("a", "b");
    }

    @Test
    void aFullBacklogTurnsAwayOnlyNewRestJobs() {
        restartWith(limits(1, 1));
        submit("running");
        submit("waiting");
        Action same = new Action.Submit(Requests.of(request -> {}));

        Decisions decisions = decide(
                List.of(),
                List.of(
                        Requests.command(new Origin.Rest("1"), "new", same, "c"),
                        Requests.command(new Origin.Rest("2"), "waiting", same, "c"),
                        Requests.command(new Origin.Rest("3"), null, new Action.Cancel(new JobId("waiting")), "c")));

        assertThat(decisions.verdicts())
                .extracting(verdict ->
                        verdict.error() == null ? null : verdict.error().code())
                .containsExactly(ErrorCode.TOO_MANY_JOBS, null, null);
        assertThat(decisions.results()).extracting(JobState::status).containsExactly(JobStatus.KILLED);
    }

    private static Limits limits(int maxRunning, int maxWaiting) {
        return new Limits(
                maxRunning,
                maxWaiting,
                Long.MAX_VALUE,
                Duration.ofDays(7),
                Duration.ofMinutes(10),
                Duration.ofSeconds(5),
                Map.of(JobId.DEFAULT_TENANT, maxRunning, "red", 2, "blue", 2));
    }

    private void restartWith(Limits changed) {
        limits = changed;
        decider = ledger.restart(limits, now);
    }

    private Decisions submit(String id) {
        return submit(id, request -> {});
    }

    private Decisions submit(String id, Consumer<Requests> changes) {
        return send(id, new Action.Submit(Requests.of(changes)));
    }

    private Decisions cancel(String id) {
        return send(null, new Action.Cancel(new JobId(id)));
    }

    private Decisions send(String id, Action action) {
        return decide(List.of(), List.of(kafka(id, action)));
    }

    private Command kafka(String id, Action action) {
        return Requests.command(
                new Origin.Kafka("requests", "t", 0, offset, now.toEpochMilli(), -1), id, action, "c" + offset++);
    }

    private Decisions pass(Duration time) {
        now = now.plus(time);
        return decide(List.of(), List.of());
    }

    private void advanceTo(String id, Phase phase) {
        AttemptKey attempt = job(id).attemptKey();
        List<Observation> path = List.of(
                new Observation.Staged(attempt, new Launch("folder", "application_1_1", Map.of())),
                new Observation.Submitted(attempt),
                new Observation.Concluded(attempt, Phase.RUNNING, Conclusion.succeeded(Outcome.NONE)));
        for (int step = 0; job(id).phase() != phase; step++) {
            decide(List.of(path.get(step)), List.of());
        }
    }

    private void succeed(String id) {
        advanceTo(id, Phase.PUBLISHING);
        decide(
                List.of(new Observation.Concluded(
                        job(id).attemptKey(), Phase.PUBLISHING, Conclusion.succeeded(Outcome.NONE))),
                List.of());
    }

    private Decisions conclude(String id, Failure failure) {
        advanceTo(id, Phase.RUNNING);
        return decide(
                List.of(new Observation.Concluded(job(id).attemptKey(), Phase.RUNNING, Conclusion.failed(failure))),
                List.of());
    }

    private Decisions decide(List<Observation> observations, List<Command> commands) {
        Decisions decisions = decider.decide(observations, commands, now);
        ledger.commit(decisions, 0, decider.nextSequence());
        return decisions;
    }

    private JobState job(String id) {
        return ledger.view().jobs().find(new JobId(id)).orElseThrow();
    }

    private List<String> runningIds() {
        return ledger.view().jobs().active().stream()
                .filter(job -> job.status() == JobStatus.RUNNING)
                .map(job -> job.id().value())
                .toList();
    }

    private static ErrorCode rejection(Decisions decisions) {
        assertThat(decisions.results()).extracting(JobState::status).containsExactly(JobStatus.REJECTED);
        assertThat(decisions.deadLetters()).hasSize(1);
        return decisions.results().get(0).error().code();
    }
}
