package dev.bobbin.engine.application;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.engine.RunStatus;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.state.Failure;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tasks.protocol.Fields;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MasterConclusionTest {
    private static final Failure IN_YARN =
            new Failure(new JobError(ErrorCode.SUBMISSION_FAILED, "as YARN has it"), Failure.Kind.PASSING, "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SUCCEEDED |   | true  |                                                             | success
            UNKNOWN   | 0 | true  |                                                             | success
            UNKNOWN   | 3 | true  |                                                             | TASK_FAILED PASSING
            UNKNOWN   |   | true  |                                                             | OUTCOME_UNKNOWN PASSING
            UNKNOWN   |   | false |                                                             | TASK_FAILED INTERRUPTED
            FAILED    |   | false | unknown queue                                               | SUBMISSION_FAILED PASSING
            FAILED    | 0 | true  | User did not initialize spark context!                      | TASK_FAILED PASSING
            FAILED    |   | true  | Max number of executor failures (3) reached                 | TASK_FAILED PASSING
            FAILED    |   | true  | Application a_1 failed 1 times due to a *lost* node         | OUTCOME_UNKNOWN PASSING
            FAILED    |   | true  | Shutdown hook called before final status was reported.      | OUTCOME_UNKNOWN PASSING
            FAILED    |   | true  | User application exited with status 143                     | OUTCOME_UNKNOWN PASSING
            FAILED    |   | true  | Application a_1 failed 1 times: c_1 is running 5B beyond the 'PHYSICAL' memory limit. | TASK_FAILED PASSING
            """)
    void onlyADriverThatNeverStartedRunsAgainUnasked(
            RunStatus.State state, String exitCode, boolean started, String diagnostics, String expected)
            throws IOException {
        Failure failure = MasterConclusion.of(
                        RunStatus.of(state, requireNonNullElse(diagnostics, "")),
                        state == RunStatus.State.SUCCEEDED ? null : IN_YARN,
                        new Fields().put(DriverReport.EXIT_CODE, requireNonNullElse(exitCode, "")),
                        () -> !started)
                .failure();

        assertThat(failure == null ? "success" : failure.error().code() + " " + failure.kind())
                .isEqualTo(expected);
    }
}
