package dev.bobbin.jobtype.ingest;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.jobtype.ingest.IngestRig.Run;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.JobState;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Receipts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * An output that release 0.1.0 wrote. Its first job kept two sources, the second deleted {@code export.csv}, and the
 * third copied {@code a.log} and failed on {@code b.log}.
 */
class VersionOneIT extends ScriptedCase {
    private static final Path WRITTEN = Path.of("src/test/resources/formats/ingest-1");
    private static final Instant FIRST = Instant.parse("2027-01-02T02:34:00Z");

    private JobState kept;
    private JobState deleted;
    private JobState failed;

    @BeforeEach
    void restoreTheOutput() throws IOException {
        FileUtils.copyDirectory(
                WRITTEN.resolve("out").toFile(), folder.resolve("out").toFile());
        for (String line : Files.readAllLines(WRITTEN.resolve("times.tsv"))) {
            String[] fields = line.split("\t", 2);
            Files.setLastModifiedTime(
                    folder.resolve("out/" + fields[0]), FileTime.fromMillis(Long.parseLong(fields[1])));
        }
        kept = rig.remember("pull-1", FIRST, JobStatus.SUCCEEDED, null);
        deleted = rig.remember("pull-2", FIRST.plusSeconds(2), JobStatus.SUCCEEDED, null, "afterCopy", "DELETE");
        failed = rig.remember("pull-3", FIRST.plusSeconds(3), JobStatus.FAILED, null);
        server.put("/kept.log", "kept");
        server.put("/d/03:52.log", "colon");
        server.put("/a.log", "orphan");
        server.put("/b.log", "bee");
    }

    @Test
    void itsCopiesAreSkippedAndOnlyTheFailedJobsPassOnBeforeAndAfterACompaction() throws IOException {
        Mirror mirror = Mirror.at(rig.output, rig.hadoop.conf());
        for (int file = 0; file < ReceiptCompaction.MAX_FILES; file++) {
            new Receipts(mirror).add(mirror.ownFolder(), writer -> {});
        }

        Run next = rig.run().succeeded();

        assertThat(next.files()).isEqualTo("COPIED 1, INHERITED 1, SKIPPED 3");
        assertThat(rig.count(next)).containsExactly("orphan", "bee");
        assertThat(new Receipts(mirror).files()).hasSize(1);
        assertThat(rig.count(kept)).containsExactly("colon", "kept");
        rig.ledger.forgetFinished();
        assertThat(rig.run().succeeded().files()).isEqualTo("SKIPPED 4");
    }

    @Test
    void aFailedJobThatARerunMendedUnderThatReleasePassesNothingOn() throws IOException {
        rig.remember("pull-3.2", FIRST.plusSeconds(9), JobStatus.SUCCEEDED, failed.id());

        assertThat(rig.count(rig.run().succeeded())).containsExactly("bee");
    }

    @ParameterizedTest
    @CsvSource({"DELETE, true", "DELETE, false", "KEEP, true"})
    void theOnlyCopyOfADeletedSourceStaysThoughTheNextHasItsSizeAndTime(String afterCopy, boolean remembered)
            throws IOException {
        server.put("/export.csv", "tue");
        if (!remembered) {
            rig.ledger.forgetFinished();
        }

        rig.run("afterCopy", afterCopy, "include", List.of("export.csv")).succeeded();

        assertThat(rig.texts()).containsEntry("export.csv", "mon").containsEntry("export.20240520T101530Z.csv", "tue");
        assertThat(rig.count(deleted)).containsExactly("mon");
    }

    @Test
    void aCopyThatMayBeTheOnlyOneIsSetAsideWhenAMirrorReplacesIt() throws IOException {
        rig.ledger.forgetFinished();
        server.put("/export.csv", "tuesday");

        rig.run().succeeded();

        assertThat(rig.texts()).containsEntry("export.csv", "tuesday");
        assertThat(rig.count(deleted)).containsExactly("mon");
    }

    @Test
    void inputFromRefusesACopyThatHasChanged() throws IOException {
        rig.write("export.csv", "tue");

        assertRefused(ErrorCode.INPUT_NOT_FOUND, () -> rig.count(deleted)).hasMessageContaining("export.csv");
    }
}
