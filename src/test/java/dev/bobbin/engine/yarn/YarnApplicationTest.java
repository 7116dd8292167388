package dev.bobbin.engine.yarn;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.bobbin.engine.RunStatus;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.testing.TestJobs;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YarnApplicationTest {
    private final FakeYarn yarn = new FakeYarn();
    private final FakeFiles files = new FakeFiles();
    private final JobState job = TestJobs.staging();
    private final String id = yarn.stage(job.attemptKey(), files);
    private final YarnApplication application = new YarnApplication(id, job, yarn, files);

    @Test
    void aSubmissionWhoseAnswerIsLostHasStillBeenMade() throws IOException {
        yarn.losesAnswer = true;

        application.submit();

        assertThat(yarn.running()).containsExactly(id);
    }

    @Test
    void anApplicationThatRanAndWasForgottenIsNotSubmittedAgain() throws IOException {
        application.submit();
        yarn.finish(id, true);
        yarn.forgetFinished();

        application.submit();

        assertThat(yarn.running()).isEmpty();
    }

    @Test
    void anIdFromBeforeARestartIsNotSubmitted() throws IOException {
        yarn.restart();

        application.submit();

        assertThat(yarn.started).isEmpty();
    }

    @Test
    void aLateSubmissionOfAStoppedAttemptStartsNothing() throws IOException {
        application.stop();

        application.submit();

        assertThat(yarn.started).isEmpty();
    }

    @Test
    void anApplicationThatFailedWithoutAHistoryCannotBeSubmittedLate() throws IOException {
        application.conclude(RunStatus.of(RunStatus.State.FAILED, "The master crashed."));

        application.submit();

        assertThat(yarn.started).isEmpty();
    }

    @Test
    void aRefusalFailsTheJobAndAnOutageDoesNot() {
        yarn.refusal = new IOException("Connection refused", new YarnException());
        assertThatIOException().isThrownBy(application::submit);

        yarn.refusal = new IOException("Invalid resource request", new YarnException());
        assertRefused(ErrorCode.SUBMISSION_FAILED, application::submit).hasMessageContaining("Invalid resource");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SUCCEEDED | true  | 3 |                 |
            UNKNOWN   | true  | 1 |                 |
            FAILED    | true  | 3 | TASK_FAILED     | PASSING
            FAILED    |       | 3 | TASK_FAILED     | PASSING
            UNKNOWN   | false | 3 | TASK_FAILED     | PASSING
            KILLED    | true  | 3 | CANCELLED       | PERMANENT
            SUCCEEDED |       | 3 | OUTCOME_UNKNOWN | PASSING
            UNKNOWN   |       | 3 | OUTCOME_UNKNOWN | INTERRUPTED
            UNKNOWN   |       | 1 | OUTCOME_UNKNOWN | PERMANENT
            """)
    void yarnsStatusDecidesAndTheHistoryStandsInWhereItHasNone(
            RunStatus.State state, Boolean historySaysSuccess, int maxAttempts, ErrorCode code, Failure.Kind kind)
            throws IOException {
        if (historySaysSuccess != null) {
            files.histories.put(id, new History(historySaysSuccess, Map.of("WORDS", 7L), "", null));
        }
        JobState asked = TestJobs.staging(fields -> fields.maxAttempts = maxAttempts);

        Conclusion conclusion = new YarnApplication(id, asked, yarn, files).conclude(RunStatus.of(state, ""));

        if (code == null) {
            assertThat(conclusion).isEqualTo(Conclusion.succeeded(Outcome.ofCounters(Map.of("WORDS", 7L))));
        } else {
            assertThat(conclusion.failure().error().code()).isEqualTo(code);
            assertThat(conclusion.failure().kind()).isEqualTo(kind);
        }
    }
}
