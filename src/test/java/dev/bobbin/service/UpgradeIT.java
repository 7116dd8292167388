package dev.bobbin.service;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

/** This build takes over what the released build has written. {@code .ci/released-build} makes that build. */
@EnabledIf("isBuilt")
@Tag("long")
class UpgradeIT {
    private static final Path RELEASED = Path.of(
            requireNonNullElse(System.getenv("XDG_CACHE_HOME"), System.getProperty("user.home") + "/.cache"),
            "bobbin",
            "released",
            "cc2a177");

    private final Jobs jobs = new Jobs();

    static boolean isBuilt() {
        return Files.exists(RELEASED.resolve("quarkus-run.jar"));
    }

    @Test
    void jobsInEveryStateGoOnAndTheirRequestsAreStillRepeats() throws Exception {
        String running = Jobs.newId("running");
        try (Installation bobbin =
                Installation.create().set("bobbin.session-timeout", "6s").build(RELEASED)) {
            Replica old = bobbin.start().awaitLeading();
            bobbin.run(jobs.local("done"));
            JsonNode done = old.job("done");
            bobbin.run(jobs.local("typo").put("nope", 1));
            ObjectNode failing = jobs.local("failed").put("inputPaths", "/jobs/none/" + running);
            bobbin.run(failing);
            bobbin.run(jobs.local("dependent").put("after", "failed"));
            Map<String, Object> rerun = Map.of("requestId", "failed.2", "downstream", true);
            assertThat(old.post("/api/jobs/failed/rerun", rerun).status()).isEqualTo(202);
            old.awaitEnd("failed.2");
            bobbin.send(Map.of("type", "cancel", "jobId", "early"));
            Replica upgraded;
            try (FullQueue queue = new FullQueue()) {
                bobbin.send(jobs.held(running).put("name", "nightly"));
                bobbin.send(jobs.local("in-turn").put("name", "nightly"));
                bobbin.send(jobs.local("waiting").put("after", running));
                Yarn.shared().awaitApplication(running, 1);
                bobbin.events().awaitKey("waiting");

                // As in a rolling update, both run for a while.
                upgraded = bobbin.build(Replica.THIS_BUILD).start();
                bobbin.send(jobs.local("overlap"));
                old.stop();
                upgraded.awaitLeading();

                assertThat(upgraded.job(running).get("status").asText()).isEqualTo("RUNNING");
                assertThat(upgraded.job("in-turn").at("/waits/0/kind").asText()).isEqualTo("turn");
            }

            for (String id : List.of(running, "in-turn", "waiting", "overlap")) {
                jobs.assertRight(bobbin.awaitResult(id));
                assertThat(bobbin.results().withKey(id)).hasSize(1);
            }
            assertThat(Yarn.shared().applicationsOf(running)).hasSize(1);
            assertThat(upgraded.job("done").properties()).containsAll(done.properties());
            assertThat(upgraded.post("/api/jobs", jobs.local("done")).status()).isEqualTo(200);
            assertThat(upgraded.post("/api/jobs", failing).status()).isEqualTo(200);
            assertThat(upgraded.post("/api/jobs", jobs.local("failed")).status())
                    .isEqualTo(409);
            assertThat(upgraded.post("/api/jobs/failed/rerun", rerun).status()).isEqualTo(200);
            assertThat(upgraded.get("/api/jobs?status=rejected").json().findValuesAsText("requestId"))
                    .contains("typo");
            assertThat(Jobs.errorCode(bobbin.run(jobs.local("early")))).isEqualTo("CANCELLED");
            jobs.assertRight(upgraded.awaitEnd(upgraded.post("/api/jobs/" + running + "/rerun", "{}")
                    .json()
                    .get("jobId")
                    .asText()));
        }
    }

    @Test
    void aStandaloneFolderOpensWhole(@TempDir Path temp) throws IOException {
        Files.writeString(temp.resolve("input.txt"), Jobs.TEXT);
        Map<String, String> request =
                Map.of("type", "wordcount", "requestId", "kept", "inputPaths", "input.txt", "outputPath", "out");
        JsonNode result;
        try (Replica old = StandaloneIT.start(RELEASED, temp, temp, "old").awaitReady()) {
            result = old.run(request);
        }

        try (Replica upgraded =
                StandaloneIT.start(Replica.THIS_BUILD, temp, temp, "new").awaitReady()) {
            assertThat(upgraded.job("kept").properties()).containsAll(result.properties());
            assertThat(upgraded.post("/api/jobs", request).status()).isEqualTo(200);
        }
    }
}
