package dev.bobbin.jobtype.ingest;

import static dev.bobbin.model.ErrorCode.OUTPUT_EXISTS;
import static dev.bobbin.model.state.Failure.Kind.PERMANENT;
import static dev.bobbin.testing.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.testing.ftp.ScriptedFtp;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

/** What holds for an output folder on every kind of file system. */
abstract class MirrorContract extends ScriptedCase {
    private static final Instant LATER = ScriptedFtp.LONG_AGO.plusSeconds(1);

    @Test
    void mirrorsATreeThenCopiesOnlyWhatIsNewChangedOrMissing() throws IOException {
        List.of("/same", "/dir/changed", "/dir/removed").forEach(name -> server.put(name, "old"));
        server.put("/empty", "");
        assertThat(rig.run().succeeded().files()).isEqualTo("COPIED 4");
        server.put("/dir/changed", "new".getBytes(UTF_8), LATER);
        server.put("/added", "new");
        rig.fs.delete(new Path(rig.output, "dir/removed"), false);

        IngestRig.Run second = rig.run().succeeded();

        assertThat(second.files()).isEqualTo("COPIED 3, SKIPPED 2");
        assertThat(rig.broughtBy(second)).containsExactly("added", "dir/changed", "dir/removed");
        assertThat(rig.texts())
                .isEqualTo(
                        Map.of("same", "old", "empty", "", "dir/changed", "new", "dir/removed", "old", "added", "new"));
        assertThat(rig.names(rig.output)).noneMatch(name -> name.contains("_bobbin-"));
        IngestRig.Run third = rig.run().succeeded();
        assertThat(third.files()).isEqualTo("SKIPPED 5");
        assertThat(third.manifest().get("files")).hasSize(5);
        assertThat(rig.broughtBy(third)).isEmpty();
    }

    @Test
    void replacesWhatOthersWroteOrEditedOnlyWithOverwrite() throws IOException {
        server.put("/edited", "source");
        rig.run().succeeded();
        rig.write("edited", "by hand");
        rig.write("theirs", "theirs");
        server.put("/theirs", "source");
        server.put("/free", "source");

        assertThat(rig.run("afterCopy", "DELETE").failed(OUTPUT_EXISTS, PERMANENT))
                .contains("'theirs'", "'edited'", "overwrite");
        assertThat(rig.texts()).isEqualTo(Map.of("edited", "by hand", "theirs", "theirs", "free", "source"));
        assertThat(server.files).containsOnlyKeys("/edited", "/theirs");

        assertThat(rig.run("overwrite", true).succeeded().files()).isEqualTo("COPIED 2, INHERITED 1");
        assertThat(rig.texts().values()).containsOnly("source");
    }

    @Test
    void aFolderInAFilesPlaceAndAFileInAFoldersPlaceFailOnlyThoseFiles() throws IOException {
        List.of("/a", "/b/c/d", "/fine").forEach(name -> server.put(name, "source"));
        rig.write("a/inner", "theirs");
        rig.write("b", "theirs");

        IngestRig.Run run = rig.run("overwrite", true);

        run.failed(ErrorCode.OUTPUT_EXISTS, PERMANENT);
        assertThat(run.files()).isEqualTo("COPIED 1, FAILED 2");
        assertThat(rig.texts()).isEqualTo(Map.of("a/inner", "theirs", "b", "theirs", "fine", "source"));
    }

    @Test
    void aNameTakenAfterPlanningIsJudgedAgain() throws IOException {
        List.of("/by-twin", "/by-stranger", "/by-older").forEach(name -> server.put(name, "source"));
        server.put("/by-older", "newer!".getBytes(UTF_8), LATER);
        IngestRig.Run planned = rig.plan();
        server.put("/by-older", "older!");
        IngestRig.Run twin = rig.run("exclude", List.of("by-stranger")).succeeded();
        server.put("/by-older", "newer!".getBytes(UTF_8), LATER);
        rig.write("by-stranger", "theirs");

        planned.start().finish().failed(OUTPUT_EXISTS, PERMANENT);

        assertThat(planned.files()).isEqualTo("COPIED 1, SKIPPED 1, FAILED 1");
        assertThat(rig.texts()).isEqualTo(Map.of("by-twin", "source", "by-stranger", "theirs", "by-older", "newer!"));
        rig.fs.delete(new Path(rig.output, "by-stranger"), false);
        assertThat(rig.broughtBy(rig.run().succeeded())).containsExactly("by-older", "by-stranger");
        assertThat(twin.files()).isEqualTo("COPIED 2");
    }

    @Test
    void aNameThatComesAgainAfterItsSourceWasRemovedIsANewFileEvenWithTheSameSizeAndTime() throws IOException {
        List<IngestRig.Run> nights = new ArrayList<>();
        for (String text : List.of("mon", "tue", "tue")) {
            server.put("/export.csv.gz", text);
            nights.add(rig.run("afterCopy", "DELETE").succeeded());
        }

        assertThat(rig.texts())
                .isEqualTo(Map.of(
                        "export.csv.gz", "mon",
                        "export.20240520T101530Z.csv.gz", "tue",
                        "export.20240520T101530Z-2.csv.gz", "tue"));
        assertThat(rig.count(nights.get(0))).containsExactly("mon");
        assertThat(rig.broughtBy(nights.get(2))).containsExactly("export.20240520T101530Z-2.csv.gz");
        assertThat(nights.get(1).outcome().counters())
                .containsEntry("FILES_NEW", 1L)
                .containsEntry("FILES_RENAMED", 1L)
                .containsEntry("FILES_REPLACED", 0L);
    }

    @Test
    void aFailedPullsCopyPassesToTheNextSuccessEvenIfThatReplacesIt() throws IOException {
        server.put("/a.log", "mon");
        server.put("/b.log", "bee");
        server.on("RETR", (session, path) -> {
            if (path.equals("/b.log")) {
                session.reply("550 Not yours.");
            } else {
                session.usual();
            }
        });
        IngestRig.Run monday = rig.run();
        monday.failed(ErrorCode.TRANSFER_FAILED, PERMANENT);
        server.on("RETR", (session, path) -> session.usual());
        server.put("/a.log", "tue".getBytes(UTF_8), LATER);

        IngestRig.Run tuesday = rig.run().succeeded();

        assertThat(tuesday.files()).isEqualTo("COPIED 2, INHERITED 1");
        assertThat(tuesday.counter("FILES_REPLACED")).isEqualTo(1);
        assertThat(rig.texts()).isEqualTo(Map.of("a.log", "tue", "b.log", "bee"));
        assertThat(rig.count(tuesday)).containsExactlyInAnyOrder("mon", "tue", "bee");
        assertThat(rig.count(monday.rerun().start().finish().succeeded())).isEmpty();
    }

    @Test
    void inputFromRefusesAVersionThatALaterPullReplacedBeforeOrWhileItIsRead() throws IOException {
        server.put("/a.log", "mon");
        IngestRig.Run monday = rig.run().succeeded();
        AttemptFolder reader = rig.newReader();
        rig.pin(monday.job(), reader);
        IngestedFiles.checkUnchanged(rig.hadoop.conf(), reader);
        server.put("/a.log", "tue".getBytes(UTF_8), LATER);

        assertThat(rig.count(rig.run().succeeded())).containsExactly("tue");

        assertRefused(ErrorCode.INPUT_NOT_FOUND, () -> rig.count(monday)).hasMessageContaining("/out/a.log'");
        assertRefused(ErrorCode.INPUT_NOT_FOUND, () -> IngestedFiles.checkUnchanged(rig.hadoop.conf(), reader))
                .hasMessageContaining("/out/a.log'");
        rig.write("a.log", "mon");
        assertThat(rig.count(monday)).containsExactly("mon");
    }

    @Test
    void aKilledAttemptLeavesNoPartOfAFileAndLosesCountOfNone() throws IOException {
        server.put("/landed", "whole");
        server.put("/slow", "later");
        CountDownLatch resume = stall("/slow");
        IngestRig.Run killed = rig.plan("afterCopy", "DELETE").start();
        await().until(() -> !server.files.containsKey("/landed"));
        await().untilAsserted(() -> assertThat(killed.liveCounters())
                .containsAllEntriesOf(
                        Map.of("FILES_COPIED", 1L, "BYTES_COPIED", 6L, "FILES_TOTAL", 2L, "BYTES_TOTAL", 10L)));
        assertThat(rig.texts()).containsOnlyKeys("landed");

        killed.kill();

        await().ignoreExceptions()
                .until(() -> rig.names(rig.output).stream().noneMatch(name -> name.contains("_bobbin-")));
        resume.countDown();
        IngestRig.Run next = killed.nextAttempt().succeeded();
        assertThat(next.files()).isEqualTo("COPIED 2");
        assertThat(rig.broughtBy(next)).containsExactly("landed", "slow");
        assertThat(server.files).isEmpty();
    }
}
