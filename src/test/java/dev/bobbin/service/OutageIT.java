package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.KafkaBroker;
import dev.bobbin.testing.Replica;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kafka, HDFS and YARN go away and come back. */
@Tag("long")
class OutageIT {
    private final Installation bobbin = Installation.shared();
    private final Replica rest = bobbin.replica();
    private final HadoopCluster cluster = HadoopCluster.shared();
    private final Jobs jobs = new Jobs();
    private final String id = Jobs.newId("outage");

    @AfterEach
    void restore() {
        KafkaBroker.shared().start();
        cluster.startNameNode();
        cluster.startResourceManager();
        rest.awaitReady();
    }

    @Test
    void aJobThatEndsWhileKafkaIsAwayStillGetsItsResult() throws Exception {
        try (FullQueue queue = new FullQueue()) {
            rest.submit(jobs.held(id));
            Yarn.shared().awaitApplication(id, 1);
            KafkaBroker.shared().stop();
        }
        awaitUnready("Kafka");
        assertThat(rest.isLeading())
                .as("a dispatcher that is cut off says that it leads")
                .isFalse();
        assertThat(rest.get("/q/health/group/accepting").status()).isEqualTo(503);
        assertThat(rest.post("/api/jobs", jobs.local(id + ".retried")).status()).isEqualTo(503);
        assertThat(rest.job(id).get("status").asText()).isEqualTo("RUNNING");

        KafkaBroker.shared().start();

        jobs.assertRight(bobbin.awaitResult(id));
        assertThat(Yarn.shared().applicationsOf(id)).hasSize(1);
        assertThat(rest.post("/api/jobs", jobs.local(id + ".retried")).status()).isIn(200, 202);
        jobs.assertRight(bobbin.run(jobs.local(id + ".after")));
        jobs.assertRight(rest.awaitEnd(id + ".retried"));
    }

    @Test
    void readinessSaysWhyTheDispatcherCannotCommit() throws Exception {
        bobbin.alterTopic("ledger", "max.message.bytes", 400);
        try {
            bobbin.send(jobs.local(id));

            assertThat(awaitDown("Dispatcher")).contains("cannot commit", "the settings of the ledger");
            assertThat(rest.get("/q/health/ready").status()).isEqualTo(503);
            assertThat(rest.get("/q/health/group/accepting").status()).isEqualTo(200);
        } finally {
            bobbin.alterTopic("ledger", "max.message.bytes", 8 << 20);
        }

        jobs.assertRight(bobbin.awaitResult(id));
        rest.awaitReady();
        assertThat(bobbin.results().withKey(id)).hasSize(1);
    }

    @Test
    void aJobWaitsForHdfsWithoutUsingUpItsOnlyAttempt() throws Exception {
        cluster.stopNameNode();
        rest.submit(jobs.local(id).put("maxAttempts", 1));
        awaitUnready("File system");
        awaitHeld(id);
        assertThat(rest.get("/q/health/group/accepting").status()).isEqualTo(200);

        cluster.startNameNode();

        jobs.assertRight(rest.awaitEnd(id));
    }

    @Test
    void aTimeoutWhileHdfsIsAwaySparesOnlyAJobWhoseApplicationHasSucceeded() throws Exception {
        Duration timeout = Duration.ofSeconds(12);
        try {
            try (FullQueue queue = new FullQueue()) {
                rest.submit(jobs.held(id).put("timeout", timeout.toString()));
                Yarn.shared().awaitApplication(id, 1);
                rest.process().signal("STOP");
            }
            await().atMost(Replica.PATIENCE)
                    .until(() -> Yarn.shared().applicationsOf(id).get(0).getFinalApplicationStatus()
                            == FinalApplicationStatus.SUCCEEDED);
            cluster.stopNameNode();
        } finally {
            rest.process().signal("CONT");
        }
        Instant deadline = Instant.parse(rest.job(id).get("startTime").asText()).plus(timeout);
        long secondsLeft = Math.max(0, Duration.between(Instant.now(), deadline).toSeconds());

        JsonNode later = rest.run(jobs.local(id + ".later").put("timeout", (secondsLeft + 1) + "s"));
        cluster.startNameNode();

        assertThat(Jobs.errorCode(later)).isEqualTo("TIMEOUT");
        jobs.assertRight(rest.awaitEnd(id));
    }

    @Test
    void aResourceManagerThatForgetsEverythingCostsARetryOrAnUnknownOutcome() throws Exception {
        try (FullQueue queue = new FullQueue()) {
            rest.submit(jobs.held(id));
            rest.submit(jobs.held(id + ".once").put("maxAttempts", 1));
            Yarn.shared().awaitApplication(id, 1);
            Yarn.shared().awaitApplication(id + ".once", 1);

            cluster.stopResourceManager();
            rest.submit(jobs.onYarn(id + ".new").put("maxAttempts", 1));
            awaitUnready("YARN");
            awaitHeld(id);
            awaitHeld(id + ".new");
            jobs.assertRight(rest.run(jobs.local(id + ".local")));
            cluster.startResourceManager();
        }

        jobs.assertRight(rest.awaitEnd(id));
        assertThat(rest.job(id).at("/attempts/0/error/code").asText()).isEqualTo("OUTCOME_UNKNOWN");
        jobs.assertRight(rest.awaitEnd(id + ".new"));
        assertThat(Jobs.errorCode(rest.awaitEnd(id + ".once"))).isEqualTo("OUTCOME_UNKNOWN");
        assertThat(Yarn.shared().applicationsOf(id + ".once")).isEmpty();
    }

    @Test
    void anAdminAbandonsAJobThatYarnCannotStop(@TempDir Path temp) throws Exception {
        try (FullQueue queue = new FullQueue()) {
            rest.submit(jobs.held(id).put("name", id));
            rest.submit(jobs.local(id + ".next").put("name", id));
            Yarn.shared().awaitApplication(id, 1);
            assertThat(rest.post("/api/jobs/" + id + "/abandon", "").status()).isEqualTo(409);
            cluster.stopResourceManager();
            rest.post("/api/jobs/" + id + "/cancel", "");
            awaitHeld(id);
            assertThat(rest.process().output()).contains("Job " + id + " is waiting for Hadoop to answer");

            try (JavaProcess cli =
                    Replica.command().args("abandon", id, "--url", rest.url()).start(temp.resolve("cli.log"))) {
                assertThat(cli.awaitExit(Replica.PATIENCE)).as(cli::output).isZero();
            }

            assertThat(Jobs.errorCode(bobbin.awaitResult(id))).isEqualTo("OUTCOME_UNKNOWN");
            jobs.assertRight(bobbin.awaitResult(id + ".next"));
            cluster.startResourceManager();
        }
    }

    private String awaitDown(String part) {
        return await().atMost(Replica.PATIENCE)
                .until(
                        () -> rest.get("/q/health/ready")
                                .json()
                                .at("/checks/0/data/" + part)
                                .asText(),
                        state -> state.startsWith("DOWN"));
    }

    private void awaitUnready(String part) {
        awaitDown(part);
        assertThat(rest.get("/q/health/ready").status()).isEqualTo(503);
        assertThat(rest.get("/q/health/live").status()).isEqualTo(200);
        String dependency = part.toLowerCase(Locale.ROOT).replace(" ", "");
        assertThat(rest.metric("bobbin_dependency_up", "dependency=\"" + dependency + "\""))
                .isZero();
    }

    private void awaitHeld(String jobId) {
        await().atMost(Replica.PATIENCE)
                .until(() -> rest.job(jobId).path("waitingFor").toString().contains("Hadoop to answer"));
    }
}
