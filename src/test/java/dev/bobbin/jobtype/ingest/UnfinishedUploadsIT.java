package dev.bobbin.jobtype.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.jobtype.ingest.IngestRig.Run;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.state.Failure;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is left alone by its age, its name or its marker. */
class UnfinishedUploadsIT extends ScriptedCase {
    private void putAged(String path, Duration age) {
        server.put(path, path.getBytes(UTF_8), server.now().minus(age));
    }

    private void refuseUploads() {
        server.on("STOR", (session, path) -> session.reply("550 Permission denied."));
    }

    @ParameterizedTest
    @ValueSource(strings = {"PT0S", "-PT8H", "-PT3M", "PT5H45M", "-P9000D"})
    void aStalledUploadIsLeftAloneByDefaultWhateverTheServersClockSays(Duration lead) throws IOException {
        server.clockLead = lead;
        putAged("/stalled", Duration.ofSeconds(45));
        putAged("/whole", Duration.ofMinutes(6));

        assertThat(rig.run("afterCopy", "DELETE").succeeded().files()).isEqualTo("COPIED 1, DEFERRED 1");

        assertThat(rig.texts()).containsOnlyKeys("whole");
        assertThat(server.files).containsOnlyKeys("/stalled");
    }

    @Test
    void whereTheClockCannotBeReadAFileThatLooksOldIsWatched() throws IOException {
        refuseUploads();
        server.clockLead = Duration.ofHours(-8);
        putAged("/paused", Duration.ZERO);
        putAged("/whole", Duration.ofMinutes(6));
        Run run = rig.plan("afterCopy", "DELETE", "minAge", "PT1S");
        Instant start = Instant.now();
        List<Instant> reads = new ArrayList<>();
        server.on("RETR", (session, path) -> {
            synchronized (reads) {
                reads.add(Instant.now());
            }
            session.usual();
        });
        server.put("/paused", "and it goes on".getBytes(UTF_8), server.now());

        run.start().finish().succeeded();

        assertThat(run.files()).isEqualTo("COPIED 1, DEFERRED 1");
        assertThat(reads).isNotEmpty().allMatch(read -> read.isAfter(start.plusSeconds(1)));
        assertThat(run.outcome().warnings())
                .anyMatch(warning -> warning.contains("watched 2 files") && warning.contains("partner.time-zone"));
        assertThat(server.files).containsOnlyKeys("/paused");
    }

    @Test
    void anAgeTooLongToWatchFailsWithItsRemedyWhichWorksWithoutWriting() throws IOException {
        server.clockLead = Duration.ofHours(-8);
        putAged("/young", Duration.ofHours(1));
        putAged("/old", Duration.ofHours(3));
        configure(Map.of("clock-probe", "false"));
        assertThat(rig.run("minAge", "PT2H").failed(ErrorCode.TRANSFER_FAILED, Failure.Kind.PERMANENT))
                .contains("bobbin.servers.partner.time-zone");

        configure(Map.of("time-zone", "Etc/GMT+8"));

        assertThat(rig.run("minAge", "PT2H").succeeded().files()).isEqualTo("COPIED 1, DEFERRED 1");
        assertThat(server.commands).noneMatch(command -> command.matches("(STOR|MKD|DELE).*"));
    }

    @Test
    void aProbeThatCannotBeRemovedIsReportedAndNeverCopied() throws IOException {
        server.on("DELE", (session, path) -> session.reply("550 Permission denied."));
        server.put("/a", "x");

        assertThat(rig.run("minAge", "PT1M").succeeded().outcome().warnings())
                .singleElement()
                .asString()
                .contains(ClockProbe.NAME);

        assertThat(rig.run("include", List.of("*.tmp", "a")).files()).isEqualTo("SKIPPED 1");
    }

    @Test
    void temporaryNamesStayAtTheSourceUnlessIncludeNamesThem() throws IOException {
        List.of("/x.filepart", "/x.part", "/x.tmp", "/.in.x", "/.pureftpd-upload.5f.15.2a", "/x._COPYING_", "/x")
                .forEach(name -> server.put(name, "x"));

        assertThat(rig.run("afterCopy", "DELETE").succeeded().files()).isEqualTo("COPIED 1, DEFERRED 6");
        assertThat(rig.run("afterCopy", "DELETE", "include", List.of("*.tmp", "*"))
                        .files())
                .isEqualTo("COPIED 1, DEFERRED 5");

        assertThat(rig.texts()).containsOnlyKeys("x", "x.tmp");
        assertThat(server.files).hasSize(5);
    }

    @ParameterizedTest
    @CsvSource({"{name}.done, a.csv.done, b.csv.done", "{stem}.ok, a.ok, b.ok", "READY_{name}, READY_a.csv, READY_b.csv"
    })
    void aFileWaitsForAMarkerThatIsNoOlderAndTheMarkerGoesWithIt(String marker, String ofA, String ofB)
            throws IOException {
        putAged("/a.csv", Duration.ofSeconds(10));
        server.put("/" + ofA, new byte[0], server.now().minusSeconds(10));
        putAged("/b.csv", Duration.ofSeconds(10));
        putAged("/" + ofB, Duration.ofDays(1));
        putAged("/c.csv", Duration.ofDays(1));

        Run run = rig.run("marker", marker, "afterCopy", "DELETE", "include", List.of("*.csv"))
                .succeeded();

        assertThat(run.files()).isEqualTo("COPIED 1, DEFERRED 2");
        assertThat(rig.texts()).containsOnlyKeys("a.csv");
        assertThat(server.files).containsOnlyKeys("/b.csv", "/" + ofB, "/c.csv");
        assertThat(run.outcome().warnings()).anyMatch(warning -> warning.contains("since its marker '" + ofB));
    }

    @Test
    void dataThatAWrongMarkerFitsIsNamedAndNeverDeleted() throws IOException {
        List.of("/a.txt", "/a.csv", "/b.csv").forEach(name -> server.put(name, "data"));

        Run run = rig.run("marker", "{stem}.csv", "afterCopy", "DELETE").succeeded();

        assertThat(server.files).containsOnlyKeys("/a.csv", "/b.csv");
        assertThat(run.outcome().warnings())
                .anyMatch(warning -> warning.contains("2 files with content, such as 'a.csv'"));
    }

    @Test
    void aFoldersMarkerCoversAllBelowItAndStaysUntilTheLastFileHasGone() throws IOException {
        List.of("/mon/a.csv", "/mon/deep/b.txt", "/mon/_SUCCESS", "/tue/c.csv").forEach(name -> server.put(name, "x"));

        rig.run("marker", "_SUCCESS", "afterCopy", "MOVE", "moveTo", "/done", "include", List.of("*.csv"))
                .succeeded();
        assertThat(server.files).containsOnlyKeys("/done/mon/a.csv", "/mon/deep/b.txt", "/mon/_SUCCESS", "/tue/c.csv");
        rig.run("marker", "_SUCCESS", "afterCopy", "MOVE", "moveTo", "/done").succeeded();

        assertThat(rig.texts()).containsOnlyKeys("mon/a.csv", "mon/deep/b.txt");
        assertThat(server.files)
                .containsOnlyKeys("/done/mon/a.csv", "/done/mon/deep/b.txt", "/done/mon/_SUCCESS", "/tue/c.csv");
    }

    @Test
    void aSourcePathThatNamesOneFileWaitsForItsMarkerToo() throws IOException {
        server.put("/out/a", "x");
        assertThat(rig.run("sourcePath", "/out/a", "marker", "{name}.done").files())
                .isEqualTo("DEFERRED 1");
        server.put("/out/a.done", "");

        rig.run("sourcePath", "/out/a", "marker", "{name}.done", "afterCopy", "DELETE")
                .succeeded();

        assertThat(rig.texts()).containsOnlyKeys("a");
        assertThat(server.files).isEmpty();
    }
}
