package dev.bobbin.dispatch;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.JobState;
import dev.bobbin.testing.TestJobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the example in the page on job types to code that runs. */
class JobTypeExampleTest {
    @TempDir
    Path temp;

    @Test
    void thePageShowsTheCodeThatIsTested() throws IOException {
        String source = Files.readString(Path.of("src/test/java/dev/bobbin/dispatch/LineCountJobType.java"));

        assertThat(Files.readString(Path.of("docs/job-types.md"))).contains(source.substring(source.indexOf("/**")));
    }

    @Test
    void itCountsLinesOnTheLocalEngine() throws Exception {
        try (DispatchRig rig = new DispatchRig(temp)) {
            Conclusion conclusion = rig.run(countOf(Files.writeString(rig.data.resolve("a.txt"), "a\nb\nc\n")));

            assertThat(conclusion.failure()).isNull();
            assertThat(conclusion.outcome().details().get("lines").asInt()).isEqualTo(3);
        }
    }

    @Test
    void aPathThatIsNoLongerGrantedIsRefusedWhenTheJobIsStaged() throws IOException {
        try (DispatchRig rig = new DispatchRig(temp)) {
            JobState job = countOf(Files.writeString(temp.resolve("a.txt"), "a\n"));

            assertRefused(ErrorCode.FORBIDDEN, () -> rig.steps.stage(job));
        }
    }

    private static JobState countOf(Path file) {
        return TestJobs.staging(job -> {
            job.type = "linecount";
            job.engine = EngineKind.LOCAL;
            job.spec = new LineCountJobType.Spec(file.toString());
        });
    }
}
