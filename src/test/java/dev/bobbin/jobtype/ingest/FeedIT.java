package dev.bobbin.jobtype.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.jobtype.ingest.IngestRig.Run;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.state.Failure;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a recurring pull selects, reports and hands on. */
class FeedIT extends ScriptedCase {
    @Test
    void aDryRunAndTheResultTellNewFilesFromReplacedOnes() throws IOException {
        server.put("/changes", "old");
        rig.run().succeeded();
        server.put("/changes", "newer");
        server.put("/added", "new");

        for (boolean dryRun : List.of(true, false)) {
            Run run = rig.run("dryRun", dryRun).succeeded();

            assertThat(run.outcome().counters()).containsEntry("FILES_NEW", 1L).containsEntry("FILES_REPLACED", 1L);
            assertThat(run.outcome().details().get("files"))
                    .map(file -> file.get("target").asText() + " "
                            + file.get("change").asText())
                    .containsExactly("changes replaced", "added new");
        }
        assertThat(folder.resolve("out/_bobbin/replaced")).doesNotExist();
    }

    @Test
    void onlyOverwriteReplacesTheCopyOfARemovedSource() throws IOException {
        server.put("/a", "mon");
        rig.run("afterCopy", "DELETE").succeeded();
        server.put("/a", "tue");
        rig.run().succeeded();
        assertThat(rig.run().files()).isEqualTo("SKIPPED 1");
        assertThat(rig.texts()).isEqualTo(Map.of("a", "mon", "a.20240520T101530Z", "tue"));
        server.put("/a", "wednesday");

        assertThat(rig.run("overwrite", true).succeeded().counter("FILES_REPLACED"))
                .isEqualTo(1);

        assertThat(rig.texts()).containsEntry("a", "wednesday");
    }

    @Test
    void aSourceThatAMirrorHasCopiedIsReadAgainBeforeItIsRemoved() throws IOException {
        server.put("/same", "mon");
        server.put("/rewritten", "mon");
        rig.run().succeeded();
        server.put("/rewritten", "tue");

        Run run = rig.run("afterCopy", "DELETE").succeeded();

        assertThat(run.files()).isEqualTo("COPIED 1, SKIPPED 1");
        assertThat(rig.count(run)).containsExactly("tue");
        assertThat(server.files).isEmpty();
    }

    @Test
    void afterARefusedRemovalAMirrorSkipsTheFileAndNeverReplacesItsCopy() throws IOException {
        server.put("/a", "mon");
        server.on("DELE", (session, path) -> session.reply("550 Permission denied."));
        rig.run("afterCopy", "DELETE", "minAge", "PT0S");
        assertThat(rig.count(rig.run().succeeded())).containsExactly("mon");
        assertThat(server.received("RETR")).hasSize(1);
        server.put("/a", "tuesday");

        rig.run().succeeded();

        assertThat(rig.texts()).isEqualTo(Map.of("a", "mon", "a.20240520T101530Z", "tuesday"));
    }

    @Test
    void aPullWhoseOutputIsNoLongerAllowedDoesNotPublishAndHandsItsFilesOn() throws IOException {
        server.put("/a", "mon");
        Run run = rig.plan().start().conclude();
        Tenant before = rig.tenant;
        rig.tenant = TestHadoop.tenant(rig.hadoop, "file:///elsewhere");

        assertThatThrownBy(run::publish)
                .isInstanceOfSatisfying(
                        JobException.class, e -> assertThat(e.error().code()).isEqualTo(ErrorCode.FORBIDDEN));

        rig.tenant = before;
        run.kill();
        assertThat(rig.count(rig.run().succeeded())).containsExactly("mon");
    }

    @Test
    void aPullWithTooFewFilesFailsAndHandsThemOn() throws IOException {
        assertThat(rig.run("minFiles", 1).failed(ErrorCode.INPUT_NOT_FOUND, Failure.Kind.PERMANENT))
                .contains("0 files", "minFiles is 1");
        server.put("/a", "x");
        rig.run("minFiles", 2).failed(ErrorCode.INPUT_NOT_FOUND, Failure.Kind.PERMANENT);
        server.put("/b", "y");

        assertThat(rig.broughtBy(rig.run("minFiles", 2).succeeded())).containsExactly("a", "b");

        assertThat(rig.run("minFiles", 1).failed(ErrorCode.INPUT_NOT_FOUND, Failure.Kind.PERMANENT))
                .contains("2 skipped");
    }

    @Test
    void aCountThatIsRerunReadsWhatEveryRerunOfItsPullBrought() throws IOException {
        server.put("/a", "mon");
        server.put("/b", "late");
        Files.createDirectories(folder.resolve("out/b"));
        Run failed = rig.run("afterCopy", "DELETE");
        Files.delete(folder.resolve("out/b"));
        failed.rerun().start().finish().succeeded();
        server.put("/c", "tue");

        Run again = failed.rerun().start().finish().succeeded();

        assertThat(rig.count(again)).containsExactly("tue");
        assertThat(rig.recount(again)).containsExactly("mon", "late", "tue");
    }

    @Test
    void aDryRunForeseesTooFewFilesAndCannotBeCounted() throws IOException {
        server.put("/a", "x");

        Run run = rig.run("dryRun", true, "minFiles", 5).succeeded();

        assertThat(run.outcome().warnings()).anyMatch(warning -> warning.contains("minFiles is 5"));
        assertThatThrownBy(() -> rig.count(run)).hasMessageContaining("was a dry run");
    }

    @Test
    void aFileThatHasBecomeAFolderIsInTheWay() throws IOException {
        server.put("/a", "x");
        rig.run("afterCopy", "DELETE").succeeded();
        server.put("/a/b", "y");

        assertThat(rig.run("afterCopy", "DELETE").failed(ErrorCode.OUTPUT_EXISTS, Failure.Kind.PERMANENT))
                .contains("Move it away");
        assertThat(server.files).containsOnlyKeys("/a/b");
    }

    @Test
    void aJobLeavesTheCopiesOfOneThatIsStillRunning() throws IOException {
        server.put("/a", "x");
        Run slow = rig.plan().start();
        await().until(() -> rig.texts().containsKey("a"));

        assertThat(rig.broughtBy(rig.run().succeeded())).isEmpty();

        assertThat(rig.broughtBy(slow.finish().succeeded())).containsExactly("a");
    }

    @Test
    void twoInstallationsThatShareAnOutputNeverBothTakeACopy() throws IOException {
        server.put("/a", "x");
        Run here = rig.plan().start().conclude();
        IngestRig elsewhere = newRig(server.settings());

        assertThat(elsewhere.broughtBy(elsewhere.run().succeeded())).isEmpty();

        assertThat(rig.broughtBy(here.publish().succeeded())).containsExactly("a");
    }

    @Test
    void anOnlyCopyThatSomebodyDeletedBeforeItHadAnOwnerIsReportedOnce() throws IOException {
        server.put("/a", "x");
        rig.run("afterCopy", "DELETE", "minFiles", 2);
        Files.delete(folder.resolve("out/a"));

        assertThat(rig.run().succeeded().outcome().warnings())
                .singleElement()
                .asString()
                .contains("'a' is in no count");

        assertThat(rig.run().succeeded().outcome().warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "2024-05-20, 2024-05-21, start end",
        "2024-05-20T08:00:01+08:00, , end next recent",
        ", 2024-05-20 00:00, before",
        "2h, , recent"
    })
    void filesAreSelectedByWhenTheyChangedInWhicheverZoneTheServerShowsIt(String since, String before, String names)
            throws IOException {
        server.clockLead = Duration.ofHours(-8);
        Map.of(
                        "before", Instant.parse("2024-05-19T23:59:59Z"),
                        "start", Instant.parse("2024-05-20T00:00:00Z"),
                        "end", Instant.parse("2024-05-20T23:59:59Z"),
                        "next", Instant.parse("2024-05-21T00:00:00Z"),
                        "recent", Instant.now().minusSeconds(7_000))
                .forEach((name, time) -> server.put("/" + name, new byte[1], time.plus(server.clockLead)));

        rig.run("modifiedSince", since, "modifiedBefore", before).succeeded();

        assertThat(rig.texts()).containsOnlyKeys(names.split(" ", -1));
    }
}
