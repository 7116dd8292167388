package dev.bobbin.dispatch;

import static dev.bobbin.testing.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import dev.bobbin.jobtype.Plan;
import dev.bobbin.jobtype.Work;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.state.Attempt.Phase;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Observation;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.testing.TestJobs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StepsTest {
    @TempDir
    Path temp;

    private DispatchRig rig;

    @BeforeEach
    void start() throws IOException {
        rig = new DispatchRig(temp);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void aJobIsStagedUnderTheGrantsOfThatMoment() {
        JobState withConf = TestJobs.staging(job -> job.conf = Map.of("mapreduce.map.java.opts", "-Xmx1g"));
        JobState inQueue = TestJobs.staging(job -> {
            job.tenant = "red";
            job.queue = "adhoc";
        });

        assertRefused(ErrorCode.FORBIDDEN, () -> rig.steps.stage(withConf)).hasMessageContaining("java.opts");
        assertRefused(ErrorCode.FORBIDDEN, () -> rig.steps.stage(inQueue)).hasMessageContaining("adhoc");
    }

    @Test
    void aLaunchHasTheEnginesHandleAndTheTypesNotes() throws IOException {
        rig.type.planning = attempt -> new Plan.Run(new Work.MapReduce(null, Set.of(), true), Map.of("a", "b"));

        Launch launch = ((Observation.Staged) rig.steps.stage(TestJobs.staging())).launch();

        assertThat(launch).isEqualTo(new Launch(launch.folder(), Launch.Runner.YARN, "handle", Map.of("a", "b")));
    }

    @Test
    void aStagingThatFailsLeavesNoFolder() {
        rig.type.planning = attempt -> {
            attempt.folder().write("secret", new byte[1]);
            throw new IOException("odd");
        };

        assertThatIOException().isThrownBy(() -> rig.steps.stage(TestJobs.staging()));

        assertThat(temp.resolve("work/attempts/installation")).isEmptyDirectory();
    }

    @Test
    void aTypeThatRunsAUsersCodeCannotDoSoWithoutALauncher() {
        rig.type.runsUsersCode = true;
        rig.type.planning = attempt -> new Plan.Run(new Work.MapReduce(null, Set.of(), true), Map.of());

        assertThatThrownBy(() -> rig.steps.stage(TestJobs.staging())).hasMessageContaining("must plan a driver");
    }

    @Test
    void localJobsDoNotSeeEachOthersCredentials() throws IOException {
        List<Integer> found = new ArrayList<>();
        rig.type.planning = attempt -> {
            Job job = attempt.newJob();
            found.add(job.getCredentials().numberOfSecretKeys());
            job.getCredentials().addSecretKey(new Text("password"), new byte[1]);
            return new Plan.Run(new Work.Nothing(), Map.of());
        };

        rig.steps.stage(TestJobs.staging(job -> job.engine = EngineKind.LOCAL));
        rig.steps.stage(TestJobs.staging(job -> job.engine = EngineKind.LOCAL));

        assertThat(found).containsExactly(0, 0);
    }

    @Test
    void listsThatNoMessageCouldHoldAreLeftOutOfAResult() throws IOException {
        Map<String, JsonNode> details =
                Map.of("total", IntNode.valueOf(1), "words", Json.MAPPER.valueToTree(List.of("x".repeat(600_000))));
        rig.type.planning =
                attempt -> new Plan.Done(Conclusion.succeeded(new Outcome(null, Map.of(), List.of(), details)));

        Outcome outcome = ((Observation.Concluded) rig.steps.stage(TestJobs.staging()))
                .conclusion()
                .outcome();

        assertThat(outcome.details()).containsOnlyKeys("total");
        assertThat(outcome.warnings()).singleElement().asString().contains("left out");
    }

    @Test
    void aStoppedDriverKeepsWhatItHadPrinted() throws IOException {
        rig.type.runsUsersCode = true;
        JobState job = rig.jobIn(Phase.STOPPING, "red");
        rig.workspace.of(job.attempt().launch()).write(DriverReport.OUTPUT_FOLDER + "/6", "so far".getBytes(UTF_8));

        assertThat(rig.steps.stop(job)).isEqualTo(new Observation.Stopped(job.attemptKey(), List.of(), "so far", 6));
    }
}
