package dev.bobbin.engine.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.engine.RunStatus;
import dev.bobbin.engine.yarn.FakeFiles;
import dev.bobbin.engine.yarn.History;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.testing.TestJobs;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChildrenTest {
    private static final RunStatus SUCCEEDED = RunStatus.of(RunStatus.State.SUCCEEDED, "");

    private final FakeFiles files = new FakeFiles();

    @Test
    void theCountersAreTheChildrensAndAChildNeedNotBeMapReduce() throws IOException {
        files.histories.put("a", new History(true, Map.of("RECORDS", 2L), "", null));
        files.histories.put("b", new History(true, Map.of("RECORDS", 3L), "", null));

        Conclusion all = with(Map.of("a", SUCCEEDED, "b", RunStatus.UNKNOWN, "tez", SUCCEEDED));

        assertThat(all)
                .isEqualTo(Conclusion.succeeded(
                        Outcome.ofCounters(Map.of("RECORDS", 5L)).withChildren(List.of("a", "b", "tez"))));
    }

    @ParameterizedTest
    @CsvSource({"FAILED, TASK_FAILED", "KILLED, TASK_FAILED", "UNKNOWN, OUTCOME_UNKNOWN"})
    void aChildThatDidNotSucceedFailsTheDriver(RunStatus.State state, ErrorCode code) throws IOException {
        JobError error = with(Map.of("a", SUCCEEDED, "b", RunStatus.of(state, "")))
                .failure()
                .error();

        assertThat(error.code()).isEqualTo(code);
        assertThat(error.message()).startsWith("Its job b did not succeed.");
    }

    private Conclusion with(Map<String, RunStatus> children) throws IOException {
        Conclusion launcher = Conclusion.succeeded(Outcome.ofCounters(Map.of("RECORDS", 100L)));
        return Children.addTo(launcher, children, files, TestJobs.staging(), (failure, id) -> failure);
    }
}
