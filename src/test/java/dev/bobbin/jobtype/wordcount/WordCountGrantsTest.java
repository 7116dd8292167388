package dev.bobbin.jobtype.wordcount;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.testing.TestHadoop;
import dev.bobbin.testing.TestJobs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A word count stays within its tenant's paths when it is planned and when it publishes. */
class WordCountGrantsTest extends WordCountCase {
    @Test
    void refusesAnOutputThatALinkTakesElsewhere() throws IOException {
        Files.createSymbolicLink(folder.resolve("out"), temp);

        assertRefused(ErrorCode.FORBIDDEN, () -> run("'inputPaths': ['@/in'], 'outputPath': '@/out/new'"));
    }

    @Test
    void publishesNothingWhereItsGrantsHaveEndedSinceItWasPlanned() {
        tenantWhenPublishing = TestHadoop.tenant(hadoop, folder + "/in");

        assertRefused(
                ErrorCode.FORBIDDEN,
                () -> run("'inputPaths': ['@/in'], 'outputPath': '@/out', 'outputLayout': 'exact'"));
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void writesNeitherInNorOverAFolderOfJars() throws IOException {
        Files.createSymbolicLink(folder.resolve("link"), Files.createDirectory(folder.resolve("team")));

        for (String output : List.of(
                "'@/team/apps'",
                "'@/link/apps'",
                "'@/team', 'outputLayout': 'exact'",
                "'@/link', 'outputLayout': 'exact'")) {
            assertRefused(ErrorCode.FORBIDDEN, () -> run("'inputPaths': ['@/in'], 'outputPath': " + output))
                    .hasMessageContaining("bobbin.jars.allowed");
        }
    }

    @ParameterizedTest
    @CsvSource({"in, other/out", "other/in, out"})
    void pathsAreCheckedAgainWhenAJobIsPlanned(String input, String output) throws IOException {
        write("other/in/a.txt", "a");
        WordCountSpec spec = admit(json("'inputPaths': ['@/" + input + "'], 'outputPath': '@/" + output + "'"));
        AttemptContext narrowed = new AttemptContext(
                TestJobs.staging(job -> job.engine = EngineKind.LOCAL),
                TestHadoop.tenant(hadoop, folder + "/in", folder + "/out"),
                TestHadoop.cluster(hadoop),
                new AttemptFolder(Location.onDisk(temp.resolve("attempt")).toPath(), hadoop.conf()),
                Map.of(),
                null);

        assertRefused(ErrorCode.FORBIDDEN, () -> type.plan(spec, narrowed)).hasMessageContaining("other");
    }
}
