package dev.bobbin.decide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.decide.jobs.Attempts;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.result.JobExecutionResult;
import dev.bobbin.model.state.Account;
import dev.bobbin.model.state.Attempt.Phase;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.model.state.Usage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttemptsTest extends DeciderCase {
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
    void theTimeoutWaitsForTheOutcomeOfARunThatSucceededButAllowsNoFurtherAttempt() {
        for (String id : List.of("whole", "unreadable")) {
            submit(id, request -> request.timeout = Duration.ofMinutes(10));
            advanceTo(id, Phase.RUNNING);
            AttemptKey attempt = job(id).attemptKey();
            decide(
                    List.of(
                            new Observation.RunSucceeded(attempt),
                            new Observation.Held(attempt, Phase.RUNNING, "Hadoop to answer")),
                    List.of());
        }

        pass(Duration.ofHours(1));
        succeed("whole");
        conclude("unreadable", PASSING);

        assertThat(job("whole").status()).isEqualTo(JobStatus.SUCCEEDED);
        assertThat(job("unreadable").error().code()).isEqualTo(ErrorCode.TIMEOUT);
        assertThat(job("unreadable").attempts()).hasSize(1);
    }

    @Test
    void passingFaultsAreRetriedWithDoublingPauses() {
        submit("a");
        conclude("a", PASSING);
        assertThat(job("a").retryTime()).contains(now.plusSeconds(5));
        pass(Duration.ofSeconds(5));
        conclude("a", PASSING);
        assertThat(job("a").retryTime()).contains(now.plusSeconds(10));
        pass(Duration.ofSeconds(10));

        conclude("a", PASSING);

        assertThat(job("a").status()).isEqualTo(JobStatus.FAILED);
        assertThat(job("a").attempts()).hasSize(3);
    }

    @Test
    void usageIsSummedOverAllAttemptsOfAJobThatIsKilled() {
        submit("a");
        advanceTo("a", Phase.RUNNING);
        Observation failed =
                new Observation.Concluded(job("a").attemptKey(), Phase.RUNNING, Conclusion.failed(PASSING));
        Observation first = new Observation.Accounted(failed, new Account(new Usage(1, 100), "http://first"));
        decide(List.of(first, first), List.of());
        pass(Duration.ofSeconds(5));
        advanceTo("a", Phase.RUNNING);
        cancel("a");

        Observation stopped = new Observation.Stopped(job("a").attemptKey(), List.of(), "", 0);
        decide(List.of(new Observation.Accounted(stopped, new Account(new Usage(2, 50), "http://second"))), List.of());

        JobExecutionResult result = JobExecutionResult.of(job("a"), List.of());
        assertThat(result.status()).isEqualTo(JobStatus.KILLED);
        assertThat(result.usage()).isEqualTo(new Usage(3, 150));
        assertThat(result.trackingUrl()).isEqualTo("http://second");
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
                        new Observation.Staged(
                                attempt, new Launch("late", Launch.Runner.YARN, "application_1_9", Map.of())),
                        new Observation.Submitted(attempt),
                        new Observation.Concluded(attempt, Phase.RUNNING, Conclusion.succeeded(Outcome.NONE)),
                        new Observation.Concluded(attempt, Phase.PUBLISHING, Conclusion.succeeded(Outcome.NONE)),
                        new Observation.Stopped(attempt, List.of(), "", 0)),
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
}
