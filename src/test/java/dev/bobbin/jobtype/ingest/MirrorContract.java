package dev.bobbin.jobtype.ingest;

import static dev.bobbin.job.ErrorCode.OUTPUT_EXISTS;
import static dev.bobbin.job.Failure.Kind.PERMANENT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.job.ErrorCode;
import dev.bobbin.testing.ftp.ScriptedFtp;
import java.io.IOException;
import java.time.Instant;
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

        assertThat(rig.run("overwrite", true).succeeded().files()).isEqualTo("COPIED 2");
        assertThat(rig.texts().values()).containsOnly("source");
    }

    @Test
    void aFolderInAFilesPlaceAndAFileInAFoldersPlaceFailOnlyThoseFiles() throws IOException {
        List.of("/a", "/b/c/d", "/fine").forEach(name -> server.put(name, "source"));
        rig.write("a/inner", "theirs");
        rig.write("b", "theirs");

        IngestRig.Run run = rig.run("overwrite", true);

        run.failed(ErrorCode.TRANSFER_FAILED, PERMANENT);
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
        assertThat(rig.broughtBy(planned)).containsExactly("by-older");
        assertThat(rig.broughtBy(twin)).contains("by-twin");
    }

    @Test
    void aKilledAttemptLeavesNoPartOfAFileAndLosesCountOfNone() throws IOException {
        server.put("/landed", "whole");
        server.put("/slow", "later");
        CountDownLatch resume = stall("/slow");
        IngestRig.Run killed = rig.plan("afterCopy", "DELETE").start();
        await().until(() -> !server.files.containsKey("/landed"));
        await().untilAsserted(() -> assertThat(killed.liveCounters())
                .isEqualTo(Map.of("FILES_COPIED", 1L, "BYTES_COPIED", 6L, "FILES_TOTAL", 2L, "BYTES_TOTAL", 10L)));
        assertThat(rig.texts()).containsOnlyKeys("landed");

        killed.kill();

        await().ignoreExceptions()
                .until(() -> rig.names(rig.output).stream().noneMatch(name -> name.contains("_bobbin-")));
        assertThat(rig.broughtBy(killed)).containsExactly("landed");
        resume.countDown();
        IngestRig.Run next = killed.nextAttempt().succeeded();
        assertThat(next.files()).isEqualTo("COPIED 2");
        assertThat(rig.broughtBy(next)).containsExactly("landed", "slow");
        assertThat(server.files).isEmpty();
    }
}
