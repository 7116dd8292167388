package dev.bobbin.jobtype.wordcount;

import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.Json;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.text.read.Packing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a word count reads, and what its result holds. */
class WordCountJobTypeTest extends WordCountCase {
    @Test
    void publishesPartsMetadataAndLogsInATimestampedFolder() throws Exception {
        Outcome outcome = run("'inputPaths': ['@/in'], 'outputPath': '@/out'");

        Path result = folder.resolve("out/20240521_003022_job-1");
        assertThat(outcome.outputPath()).isEqualTo("file://" + result);
        assertThat(outcome.details().get("totalWords").asLong()).isEqualTo(3);
        assertThat(outcome.details().get("topWords"))
                .hasToString("[{\"word\":\"b\",\"count\":2},{\"word\":\"a\",\"count\":1}]");
        assertThat(result.getParent().toFile().list()).hasSize(1);
        assertThat(result.toFile().list()).containsExactlyInAnyOrder("part-r-00000", "_METADATA", "_LOG", "_SUCCESS");
        assertThat(result.resolve("part-r-00000")).hasContent("a\t1\nb\t2\n");
        assertThat(result.resolve("_LOG").toFile().list())
                .containsExactlyInAnyOrder("counters.json", "warnings.txt", "attempts.json");
        JsonNode metadata = Json.MAPPER.readTree(result.resolve("_METADATA").toFile());
        assertThat(metadata.path("formatVersion").asInt()).isOne();
        assertThat(metadata.path("submitTime").asText()).isEqualTo(SUBMITTED.toString());
        assertThat(metadata.path("user").asText()).isEqualTo(System.getProperty("user.name"));
        assertThat(metadata.at("/request/outputPath").asText()).isEqualTo(folder + "/out");
        assertThat(metadata.at("/inputs/0/path").asText()).isEqualTo("file://" + folder + "/in/a.txt");
        assertThat(metadata.at("/inputs/0/size").asInt()).isEqualTo(6);
        assertThat(metadata.at("/inputs/0/charset").asText()).isNotEmpty();
    }

    @Test
    void stopWordsMayBeTheLinesOfAFileAndThoseThatCannotMatchAreNamed() throws Exception {
        Outcome outcome =
                run("'inputPaths': ['@/in'], 'outputPath': '@/out', 'stopWords': ['\uFEFFb\\r', ' ', 'a,the']");

        assertThat(outcome.details().get("totalWords").asInt()).isOne();
        assertThat(outcome.warnings()).singleElement().asString().contains("match nothing", "'a,the'");
    }

    @Test
    void namesEachMemberOfAnArchiveAndSaysWhatWasLeftOut() throws Exception {
        byte[] zip = Packing.of("b.txt", "c").and("logo.pdf", "%PDF-1.7").as("zip");
        Files.write(folder.resolve("in/drop.zip"), zip);
        write("in/y._COPYING_", "cut");
        write("quiet/_SUCCESS", "");
        Outcome outcome = run(
                "'inputPaths': ['@/in', '@/quiet'], 'exclude': ['drop.zip/*.pdf'], 'outputPath': '@/out', 'outputLayout': 'exact'");

        assertThat(folder.resolve("out/part-r-00000")).hasContent("a\t1\nb\t2\nc\t1\n");
        assertThat(Json.MAPPER
                        .readTree(folder.resolve("out/_METADATA").toFile())
                        .path("inputs")
                        .findValuesAsText("path"))
                .containsExactly("file://" + folder + "/in/a.txt", "file://" + folder + "/in/drop.zip!/b.txt");
        assertThat(outcome.counters()).containsEntry("BYTES_READ", 6L + zip.length);
        assertThat(String.join("\n", outcome.warnings())).contains("/quiet", "y._COPYING_");
    }

    @Test
    void readsAndWritesNamesThatLookLikeSyntax() throws Exception {
        List<String> names = List.of("a::1.tsv", "file,/a", "[1].log", "${env.HOME}.log", "a b", "%20", "_a.log");
        for (String name : names) {
            write("odd/" + name, "x");
        }

        run("'inputPaths': ['@/odd', '@/odd/*.tsv', '@/odd/_a.log'], 'outputLayout': 'exact',"
                + " 'outputPath': '@/12:00, ${env.HOME} [*] %20'");

        assertThat(folder.resolve("12:00, ${env.HOME} [*] %20/part-r-00000")).hasContent("x\t7\n");
    }

    @Test
    void countsEarlierResultsInItsOutputPathOnlyWhenTheyAreNamed() throws Exception {
        write("in/counts/theirs/part-r-00000", "c");
        String earlier =
                run("'inputPaths': ['@/in'], 'outputPath': '@/in/counts'").outputPath();

        assertThat(wordsIn("@/in")).isEqualTo(4);
        assertThat(wordsIn("@/in/*")).isEqualTo(4);
        assertThat(wordsIn(earlier)).isEqualTo(6);
        assertThat(wordsIn("@/in/*/*job-1/part-*")).isEqualTo(6);
    }

    @Test
    void refusesMoreInputThanTheLocalEngineTakes() throws IOException {
        write("in/b.txt", "x".repeat(1 << 20));

        assertRefused(ErrorCode.INPUT_TOO_LARGE, () -> run("'inputPaths': ['@/in'], 'outputPath': '@/out'"))
                .hasMessageContaining("bobbin.local.max-input");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void failsRatherThanCountNothingForAForgottenIngest() {
        assertRefused(ErrorCode.INPUT_NOT_FOUND, () -> run("'inputFrom': 'pull', 'outputPath': '@/out'"));
    }

    private int wordsIn(String input) throws Exception {
        return run("'inputPaths': ['" + input + "'], 'outputPath': '@/in/counts'")
                .details()
                .get("totalWords")
                .asInt();
    }
}
