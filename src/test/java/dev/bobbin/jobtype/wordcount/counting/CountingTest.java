package dev.bobbin.jobtype.wordcount.counting;

import static dev.bobbin.jobtype.wordcount.counting.CountRun.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.jobtype.wordcount.counting.CountRun.Result;
import dev.bobbin.tasks.protocol.Tokenizer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole jobs on Hadoop's local runner. */
class CountingTest {
    @TempDir
    Path folder;

    @Test
    void writesOneSortedPartAndASummary() throws Exception {
        Result result = new CountRun(folder)
                .file("a::1.tsv", "b a, b\nZ é-b")
                .file("empty", "")
                .run();

        assertThat(result.parts()).isEqualTo(Map.of("part-r-00000", "Z\t1\na\t1\nb\t3\né\t1\n"));
        assertThat(result.counters())
                .containsAllEntriesOf(Map.of(
                        "MAP_INPUT_RECORDS", 2L, "TOTAL_WORDS", 6L, "DISTINCT_WORDS", 4L, "MALFORMED_BYTES", 0L));
        assertThat(result.summary().totalWords()).isEqualTo(6);
        assertThat(result.summary().topWords()).startsWith(new WordFrequency("b", 3), new WordFrequency("Z", 1));
        assertThat(result.summary().files()).extracting(FileReport::name).containsExactly("a::1.tsv", "empty");
        assertThat(result.summary().warnings()).isEmpty();
    }

    @Test
    void noInputGivesAnEmptyPart() throws Exception {
        Result result = new CountRun(folder).run();

        assertThat(result.parts()).isEqualTo(Map.of("part-r-00000", ""));
        assertThat(result.summary()).isEqualTo(new CountingSummary(0, List.of(), List.of(), List.of()));
    }

    @Test
    void mapsAndReducersGiveWhatOneTaskGives() throws Exception {
        Result one = numbers().run();
        Result many = numbers()
                .conf("mapreduce.input.fileinputformat.split.maxsize", 1)
                .conf("mapreduce.job.reduces", 3)
                .run();

        assertThat(many.counters()).containsEntry("SHUFFLED_MAPS", 9L).containsEntry("TOTAL_WORDS", 60_000L);
        assertThat(many.parts()).containsOnlyKeys("part-r-00000", "part-r-00001", "part-r-00002");
        assertThat(many.parts().values())
                .allSatisfy(
                        part -> assertThat(part.lines().toList()).isNotEmpty().isSorted());
        assertThat(many.counts()).isEqualTo(one.counts());
        assertThat(many.summary()).isEqualTo(one.summary());
    }

    private CountRun numbers() throws IOException {
        CountRun run = new CountRun(folder).with(options(Tokenizer.WHITESPACE, null));
        Random random = new Random(1);
        for (int file = 0; file < 3; file++) {
            run.file(
                    "file" + file,
                    random.ints(20_000, 0, 30_000).mapToObj(n -> "n=" + n).collect(Collectors.joining(" ")));
        }
        return run;
    }
}
