package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.junit.jupiter.api.Test;

/** Every way in which a started job can end without succeeding, on a cluster with no history server. */
class EndingsIT {
    private final Installation bobbin = Installation.shared();
    private final Replica rest = bobbin.replica();
    private final Yarn yarn = Yarn.shared();
    private final Jobs jobs = new Jobs();
    private final String id = Jobs.newId("ending");

    @Test
    void aFailedTasksOwnExceptionIsInTheResultAndTheLogs() throws Exception {
        String input = jobs.write("vanishing.txt", Jobs.TEXT);
        try (FullQueue queue = new FullQueue()) {
            rest.submit(jobs.held(id).put("inputPaths", input).put("maxAttempts", 1));
            yarn.awaitApplication(id, 1);
            HadoopCluster.shared().fileSystem().delete(new Path(input), false);
        }

        JsonNode result = rest.awaitEnd(id);

        assertThat(result.get("status").asText()).isEqualTo("FAILED");
        assertThat(result.at("/error/message").asText()).contains("vanishing.txt");
        assertThat(rest.get("/api/jobs/" + id + "/logs").body()).contains("FileNotFoundException", "\tat ");
        awaitNoLeftovers();
    }

    @Test
    void aLostMasterIsRetriedAsANewApplication() throws Exception {
        try (FullQueue queue = new FullQueue()) {
            rest.submit(jobs.held(id));
            yarn.client().failApplicationAttempt(yarn.awaitApplication(id, 1).getCurrentApplicationAttemptId());
            await().atMost(Replica.PATIENCE)
                    .until(() -> rest.job(id).path("waitingFor").toString().contains("retry at"));
        }

        JsonNode result = rest.awaitEnd(id);

        jobs.assertRight(result);
        assertThat(result.get("applicationIds")).hasSize(2);
        assertThat(result.at("/attempts/0/error/message").asText()).contains("failed");
    }

    @Test
    void cancelTimeoutAndAKillInYarnEachLeaveOneResultAndNothingRunning() throws Exception {
        try (FullQueue queue = new FullQueue()) {
            rest.submit(jobs.held(id + ".cancel"));
            rest.submit(jobs.held(id + ".timeout").put("timeout", "5s"));
            rest.submit(jobs.held(id + ".yarn"));
            yarn.awaitApplication(id + ".cancel", 1);
            bobbin.send(Map.of("type", "cancel", "jobId", id + ".cancel"));
            yarn.client().killApplication(yarn.awaitApplication(id + ".yarn", 1).getApplicationId());

            assertKilled(id + ".cancel", "CANCELLED");
            assertKilled(id + ".timeout", "TIMEOUT");
            assertKilled(id + ".yarn", "CANCELLED");
        }
        awaitNoLeftovers();
    }

    @Test
    void aCancelThatRacesTheFinishLeavesAWholeResultOrNone() throws Exception {
        Random random = new Random(7);
        for (int race = 0; race < 12; race++) {
            String racer = id + "." + race;
            rest.submit(jobs.local(racer));
            rest.get("/api/jobs/" + racer + "?wait=" + random.nextInt(600) + "ms");

            rest.post("/api/jobs/" + racer + "/cancel", "");

            JsonNode result = rest.awaitEnd(racer);
            if (result.has("error")) {
                assertKilled(racer, "CANCELLED");
            } else {
                jobs.assertRight(result);
            }
        }
        awaitNoLeftovers();
    }

    @Test
    void aCancelStopsALocalJobThatIsCounting() throws Exception {
        rest.submit(jobs.endless(id, bobbin.localFolder().resolve(id + ".gz")));
        bobbin.events()
                .awaitFirst(event ->
                        id.equals(event.key()) && event.json().get("progress").asDouble() > 0);

        rest.post("/api/jobs/" + id + "/cancel", "");

        assertKilled(id, "CANCELLED");
        await().atMost(Replica.PATIENCE).until(() -> !rest.threadDump().contains("dev.bobbin.tasks."));
    }

    @Test
    void whatYarnRefusesFailsAtOnceWithItsReason() {
        ObjectNode greedy = jobs.onYarn(id + ".greedy");
        greedy.putObject("conf").put("yarn.app.mapreduce.am.resource.mb", "999999");

        for (JsonNode result : List.of(rest.run(jobs.onYarn(id).put("queue", "nowhere")), rest.run(greedy))) {
            assertThat(Jobs.errorCode(result)).as("%s", result).isEqualTo("SUBMISSION_FAILED");
            assertThat(result.at("/error/message").asText()).containsAnyOf("unknown queue: nowhere", "maximum allowed");
            assertThat(result.get("attempt").asInt()).isOne();
        }
    }

    @Test
    void anApplicationWhoseAttemptHasEndedIsKilledAndOthersAreLeftAlone() throws Exception {
        rest.run(jobs.local(id));
        ApplicationId orphan = FullQueue.submitSleeper(
                yarn.client(), "default", 1024, Set.of("bobbin-" + bobbin.id(), "bobbin-" + bobbin.id() + "-0-1"));
        ApplicationId foreign =
                FullQueue.submitSleeper(yarn.client(), "default", 1024, Set.of("bobbin-other", "bobbin-other-0-1"));

        await().atMost(Replica.PATIENCE)
                .until(() -> yarn.client().getApplicationReport(orphan).getYarnApplicationState()
                        == YarnApplicationState.KILLED);

        assertThat(yarn.client().getApplicationReport(foreign).getFinalApplicationStatus())
                .isEqualTo(FinalApplicationStatus.UNDEFINED);
        yarn.client().killApplication(foreign);
    }

    @Test
    void aJobDoesNotWaitForAnotherUsersApplicationThatCarriesItsTags() throws Exception {
        AutoCloseable imitation;
        try (FullQueue queue = new FullQueue()) {
            rest.submit(jobs.held(id));
            imitation = yarn.imitate(yarn.awaitApplication(id, 1));
        }

        try (imitation) {
            JsonNode result = bobbin.awaitResult(id);
            jobs.assertRight(result);
            assertThat(result.get("applicationIds")).hasSize(1);
        }
    }

    private void assertKilled(String jobId, String code) throws Exception {
        JsonNode result = bobbin.awaitResult(jobId);
        assertThat(result.get("status").asText()).isEqualTo("KILLED");
        assertThat(Jobs.errorCode(result)).isEqualTo(code);
        assertThat(yarn.applicationsOf(jobId))
                .allMatch(application -> application.getYarnApplicationState() == YarnApplicationState.KILLED);
        assertThat(jobs.outputsOf(jobId)).allMatch(name -> name.startsWith("_"));
        assertThat(bobbin.results().withKey(jobId)).hasSize(1);
    }

    private void awaitNoLeftovers() {
        await().atMost(Replica.PATIENCE)
                .untilAsserted(() -> assertThat(jobs.leftovers(bobbin)).isEmpty());
    }
}
