package dev.bobbin.jobtype.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.jobtype.ingest.IngestRig.Run;
import dev.bobbin.testing.ftp.OpenSsh;
import dev.bobbin.testing.ftp.TestServer;
import dev.bobbin.testing.ftp.Vsftpd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clocks and links as vsftpd and OpenSSH show them. */
@EnabledIf(value = "dev.bobbin.testing.ftp.OpenSsh#isExpected", disabledReason = "Run .ci/ftp-servers")
class RealServersIT {
    @TempDir
    Path folder;

    private Path served;

    @BeforeEach
    void makeTheServedFolder() throws IOException {
        served = Files.createDirectories(folder.resolve("served"));
    }

    private void put(String name, Duration age) throws IOException {
        Path file = served.resolve(name);
        Files.createDirectories(file.getParent());
        Files.setLastModifiedTime(
                Files.writeString(file, name), FileTime.from(Instant.now().minus(age)));
    }

    /** A POSIX zone has the sign that is added to get UTC. */
    @ParameterizedTest
    @CsvSource({"WEST8, YES, YES", "EAST-9, YES, YES", "WEST8, NO, YES", "EAST-9, NO, YES", "WEST8, NO, NO"})
    void vsftpdInLocalTimeAgesNoUploadAndHoldsNoOldFileBack(String zone, String files, String folders)
            throws Exception {
        put("whole", Duration.ofMinutes(12));
        put("d/paused", Duration.ofMinutes(8));
        try (TestServer vsftpd = new Vsftpd(
                served,
                false,
                Map.of("TZ", zone),
                "use_localtime=YES",
                "anon_upload_enable=" + files,
                "anon_mkdir_write_enable=" + folders)) {
            IngestRig rig = IngestRig.onDisk(folder, vsftpd.settings());

            Run run = rig.plan("sourcePath", served.toString(), "afterCopy", "DELETE", "minAge", "PT10M");

            if (folders.equals("NO")) {
                // The source folder has just changed, which shows the age of one file. The other must be watched.
                assertThat(run.liveCounters()).containsEntry("FILES_TOTAL", 2L).containsEntry("FILES_WATCHED", 1L);
                run.kill();
                return;
            }
            assertThat(run.start().finish().succeeded().files()).isEqualTo("COPIED 1, DEFERRED 1");
            assertThat(rig.texts()).containsOnlyKeys("whole");
            assertThat(served.toFile().list()).containsExactly("d");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void linksAreFollowedOnRequestWithLoopsCutAndNothingBehindThemRemoved(boolean overSftp) throws Exception {
        for (String name : List.of("in/plain", "archive/file", "archive/folder/inner")) {
            put(name, Duration.ofDays(1));
        }
        for (Map.Entry<String, String> link : Map.of(
                        "in/to-file", "../archive/file",
                        "in/to-folder", "../archive/folder",
                        "in/self", ".",
                        "in/dangling", "nowhere",
                        "archive/folder/back", "../../in")
                .entrySet()) {
            Files.createSymbolicLink(served.resolve(link.getKey()), Path.of(link.getValue()));
        }
        try (TestServer server = overSftp ? new OpenSsh(served) : new Vsftpd(served, false)) {
            IngestRig rig = IngestRig.onDisk(folder, server.settings());
            String source = server.remote(served.resolve("in"));
            assertThat(rig.run("sourcePath", source).succeeded().files()).isEqualTo("COPIED 1, IGNORED 4");

            Run run = rig.run("sourcePath", source, "followLinks", true, "afterCopy", "DELETE")
                    .succeeded();

            assertThat(run.files()).isEqualTo("COPIED 2, SKIPPED 1, IGNORED 3");
            assertThat(rig.texts())
                    .isEqualTo(Map.of(
                            "plain", "in/plain", "to-file", "archive/file", "to-folder/inner", "archive/folder/inner"));
            assertThat(served.resolve("in").toFile().list()).containsExactlyInAnyOrder("to-folder", "self", "dangling");
            assertThat(List.of(served.resolve("archive/file"), served.resolve("archive/folder/inner")))
                    .allMatch(Files::exists);
            assertThat(rig.run("sourcePath", source, "followLinks", true, "afterCopy", "DELETE")
                            .files())
                    .isEqualTo("SKIPPED 1, IGNORED 3");
        }
    }
}
