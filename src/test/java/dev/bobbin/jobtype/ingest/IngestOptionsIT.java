package dev.bobbin.jobtype.ingest;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.Json;
import dev.bobbin.model.state.Failure;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Receipts;
import dev.bobbin.testing.ftp.ApacheFtp;
import dev.bobbin.testing.ftp.MinaSftp;
import dev.bobbin.testing.ftp.ScriptedFtp;
import dev.bobbin.testing.ftp.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fields of a request, and the records that jobs keep. */
class IngestOptionsIT extends ScriptedCase {
    @Test
    void theManifestAndTheCountersAccountForEachFile() throws IOException {
        server.put("/out/a.txt", "123456789");

        IngestRig.Run run = rig.run("sourcePath", "out/").succeeded();

        assertThat(run.outcome().counters()).containsEntry("BYTES_COPIED", 9L).containsEntry("FILES_FAILED", 0L);
        assertThat(run.manifest().get("version").asInt()).isEqualTo(2);
        ObjectNode entry = (ObjectNode) run.manifest().at("/files/0");
        assertThat(Instant.parse(entry.remove("copyTime").asText()))
                .isEqualTo(Files.getLastModifiedTime(folder.resolve("out/a.txt"))
                        .toInstant()
                        .truncatedTo(ChronoUnit.MILLIS));
        assertThat(entry).isEqualTo(Json.MAPPER.readTree("""
                {"source": "/out/a.txt", "target": "a.txt", "size": 9, "time": "2024-05-20T10:15:30Z",
                 "checksum": "crc32:cbf43926", "outcome": "copied", "change": "new"}"""));
    }

    @Test
    void theResultShowsTwentyFilesTheFailedFirstThenTheLargest() throws IOException {
        server.put("/old", "x".repeat(100));
        rig.run().succeeded();
        IntStream.rangeClosed(1, 30).forEach(size -> server.put("/f" + size, "x".repeat(size)));
        rig.write("f1", "theirs");

        assertThat(rig.run().outcome().details().get("files"))
                .map(file ->
                        file.get("source").asText() + " " + file.get("outcome").asText())
                .hasSize(20)
                .startsWith("/f1 failed", "/f30 copied")
                .endsWith("/f12 copied");
    }

    @Test
    void aSourcePathMayNameOneFile() throws IOException {
        server.put("/out/a", "x");
        server.put("/out/b", "y");

        rig.run("sourcePath", "/out/a").succeeded();

        assertThat(rig.texts()).containsOnlyKeys("a");
        assertThat(rig.run("sourcePath", "/out").files()).isEqualTo("COPIED 1, SKIPPED 1");
    }

    @Test
    void includeExcludeAndMinAgeSelectFiles() throws IOException {
        List.of("/a.csv", "/b.txt", "/tmp/c.csv", "/d/e.csv").forEach(name -> server.put(name, "x"));
        server.put("/young.csv", new byte[1], Instant.now().minusSeconds(60));

        IngestRig.Run run = rig.run("include", List.of("*.csv"), "exclude", List.of("tmp"), "minAge", "PT10M");

        assertThat(run.succeeded().files()).isEqualTo("COPIED 2, DEFERRED 1");
        assertThat(rig.texts()).containsOnlyKeys("a.csv", "d/e.csv");
        assertThat(server.received("CWD")).doesNotContain("/tmp");
    }

    @Test
    void aFileJustWrittenIsReadOnlyOnceItsSecondIsOver() throws IOException {
        Instant second = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        server.put("/a", new byte[1], second);
        AtomicReference<Instant> read = new AtomicReference<>();
        server.on("RETR", (session, path) -> {
            read.set(Instant.now());
            session.usual();
        });

        assertThat(rig.run().files()).isEqualTo("COPIED 1");
        assertThat(read.get()).isAfter(second.plusMillis(1_900));
    }

    @Test
    void theBandwidthCapHoldsOverAllConnections() throws IOException {
        IntStream.range(0, 8).forEach(i -> server.put("/f" + i, new byte[50_000], ScriptedFtp.LONG_AGO));
        IngestRig.Run run = rig.plan("maxBytesPerSecond", 200_000);
        Instant start = Instant.now();

        run.start().finish().succeeded();

        // Only a lower bound, which no slow machine can miss.
        assertThat(Duration.between(start, Instant.now())).isGreaterThan(Duration.ofMillis(1_900));
    }

    @Test
    void aDryRunAndAPlanChangeNothing() throws IOException {
        server.put("/a", "xyz");

        IngestRig.Run run = rig.run("dryRun", true, "afterCopy", "DELETE").succeeded();
        rig.plan("afterCopy", "DELETE");

        assertThat(run.outcome().counters())
                .containsEntry("FILES_TOTAL", 1L)
                .containsEntry("BYTES_TOTAL", 3L)
                .containsEntry("FILES_COPIED", 0L);
        assertThat(run.outcome().details().get("files").at("/0/source").asText())
                .isEqualTo("/a");
        assertThat(folder.resolve("out")).doesNotExist();
        assertThat(server.commands).noneMatch(command -> command.matches("RETR.*|DELE /a"));
        assertThatThrownBy(() -> rig.broughtBy(run)).hasMessageContaining("was a dry run");
    }

    @Test
    void aSourceIsDeletedOnlyAfterItsCopyIsPublishedAndARefusalIsRetriedWithoutASecondCopy() throws IOException {
        server.put("/a", "x");
        server.on(
                "DELE",
                (session, path) -> session.reply(rig.texts().containsKey("a") ? "550 Read-only." : "250 Too early."));
        IngestRig.Run refused = rig.run("afterCopy", "DELETE", "minAge", "PT0S");
        assertThat(refused.failed(ErrorCode.TRANSFER_FAILED, Failure.Kind.PERMANENT))
                .contains("not deleted", "550 Read-only.");
        server.on("DELE", (session, path) -> session.usual());

        IngestRig.Run next = rig.run("afterCopy", "DELETE").succeeded();

        assertThat(next.files()).isEqualTo("INHERITED 1, SKIPPED 1");
        assertThat(server.files).isEmpty();
        assertThat(rig.texts()).containsOnlyKeys("a");
        assertThat(rig.broughtBy(next)).containsExactly("a");
    }

    @Test
    void aSourceThatChangesAfterItsCopyIsNotDeleted() throws IOException {
        server.put("/a", "x");
        server.on("SIZE", (session, path) -> {
            if (rig.texts().containsKey("a")) {
                server.put("/a", "longer");
            }
            session.usual();
        });

        assertThat(rig.run("afterCopy", "DELETE").succeeded().outcome().warnings())
                .singleElement()
                .asString()
                .contains("stays at the source");
        assertThat(server.files).containsOnlyKeys("/a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void movedSourcesAreNotCopiedAgainAndNeverReplaceEachOther(boolean overSftp) throws Exception {
        Path root = folder.resolve("served");
        Path daily = Files.createDirectories(root.resolve("d")).resolve("daily");
        try (TestServer real = overSftp ? new MinaSftp(root) : new ApacheFtp(root, "ftp")) {
            rig = newRig(real.settings());
            for (String day : List.of("monday", "tuesday")) {
                Files.setLastModifiedTime(
                        Files.writeString(daily, day), java.nio.file.attribute.FileTime.from(ScriptedFtp.LONG_AGO));

                assertThat(rig.run("afterCopy", "MOVE", "moveTo", "done")
                                .succeeded()
                                .files())
                        .isEqualTo("COPIED 1");
            }
        }

        assertThat(rig.texts()).isEqualTo(Map.of("d/daily", "monday", "d/daily.20240520T101530Z", "tuesday"));
        assertThat(daily).doesNotExist();
        assertThat(root.resolve("done/d/daily")).hasContent("monday");
        assertThat(root.resolve("done/d")).isDirectoryContaining("glob:**/daily.*_pull-*");
    }

    @Test
    void aFileFromAnotherSourceFolderIsNeitherReplacedNorTakenForTheSame() throws IOException {
        server.put("/monday/data", "111");
        server.put("/tuesday/data", "222");
        rig.run("sourcePath", "/monday").succeeded();

        assertThat(rig.run("sourcePath", "/tuesday", "afterCopy", "DELETE")
                        .failed(ErrorCode.OUTPUT_EXISTS, Failure.Kind.PERMANENT))
                .contains("from partner:/monday");
        assertThat(server.files).hasSize(2);
    }

    @Test
    void jobsRunningAtOnceIntoOneOutputBringEveryFile() throws IOException {
        IntStream.range(0, 400).forEach(i -> server.put("/d" + i % 7 + "/f" + i, "text " + i));
        IngestRig.Run one = rig.plan();
        IngestRig.Run other = rig.plan();
        one.start();
        other.start().finish().succeeded();
        one.finish().succeeded();

        assertThat(rig.texts())
                .hasSize(400)
                .allSatisfy((name, text) -> assertThat(name).endsWith("f" + text.substring(5)));
        assertThat(Iterables.concat(rig.broughtBy(one), rig.broughtBy(other)))
                .hasSize(400)
                .doesNotHaveDuplicates();
        assertThat(rig.run().files()).isEqualTo("SKIPPED 400");
    }

    @Test
    void compactionKeepsTheReceiptsThatCountOrStillMay() throws IOException {
        server.put("/kept:1", "x");
        server.put("/gone", "x");
        rig.run().succeeded();
        Files.delete(folder.resolve("out/gone"));
        Mirror mirror = Mirror.at(rig.output, rig.hadoop.conf());
        Receipts receipts = new Receipts(mirror);
        for (Duration later : List.of(Duration.ZERO, Duration.ofHours(2))) {
            for (int file = 0; file < ReceiptCompaction.MAX_FILES; file++) {
                receipts.add(mirror.ownFolder(), out -> {});
            }

            ReceiptCompaction.runIfDue(
                    mirror,
                    new Runs(rig.ledger),
                    mirror.ownFolder(),
                    Instant.now().plus(later));

            List<String> names = new ArrayList<>();
            assertThat(receipts.scan(receipt -> names.add(receipt.file.name()))).hasSize(1);
            assertThat(names)
                    .containsExactlyInAnyOrderElementsOf(
                            later.isZero() ? List.of("kept:1", "gone") : List.of("kept:1"));
        }
        assertThat(rig.run().files()).isEqualTo("COPIED 1, SKIPPED 1");
    }

    @Test
    void damagedOrMissingRecordsAreReportedRatherThanReadAsEmpty() throws IOException {
        server.put("/a", "x");
        IngestRig.Run run = rig.run().succeeded();
        Path manifest = Location.of(run.manifestPath()).toFile();

        Files.writeString(manifest, Files.readString(manifest).replace("]}", ""));
        assertRefused(ErrorCode.INPUT_UNREADABLE, () -> rig.broughtBy(run));
        Files.writeString(manifest, "{\"version\": 3, \"files\": []}");
        assertRefused(ErrorCode.INPUT_UNREADABLE, () -> rig.broughtBy(run));
        Files.delete(manifest);
        assertRefused(ErrorCode.INPUT_NOT_FOUND, () -> rig.broughtBy(run));
        rig.write("_bobbin/receipts/broken", "junk");
        assertRefused(ErrorCode.INPUT_UNREADABLE, () -> rig.run()).hasMessageContaining("broken");
    }

    @ParameterizedTest
    @CsvSource({"bobbin.ingest.max-files", "bobbin.local.max-input"})
    void aJobOverALimitIsRefusedBeforeAnythingIsCopied(String limit) throws IOException {
        List.of("/a/1", "/a/2", "/b/1", "/b/2").forEach(name -> server.put(name, "x"));
        rig = IngestRig.onDisk(folder, server.settings(), Map.of(limit, "3"));

        assertRefused(ErrorCode.INPUT_TOO_LARGE, () -> rig.run()).hasMessageContaining(limit);
    }

    @Test
    void anOutputPathThatIsAFileIsRefused() throws IOException {
        Files.writeString(folder.resolve("out"), "theirs");

        assertRefused(ErrorCode.OUTPUT_EXISTS, () -> rig.run());
    }
}
