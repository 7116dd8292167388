package dev.bobbin.jobtype.wordcount.counting;

import static dev.bobbin.jobtype.wordcount.counting.CountRun.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cluster.yarn.TaskLibrary;
import dev.bobbin.jobtype.wordcount.counting.CountRun.Result;
import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.read.Packing;
import dev.bobbin.tasks.text.read.Samples;
import dev.bobbin.tasks.wordcount.ReferenceCount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
        assertThat(result.summary()).isEqualTo(new CountingSummary(0, 0, List.of(), List.of(), List.of()));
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

    @Test
    void optionsShapeTheOutputButOnlyStopWordsLowerTheTotal() throws Exception {
        CountingOptions options = new CountingOptions(
                null, Tokenizer.WORDS, true, List.of("THE", "${env.HOME}"), 2, 1, 5, List.of(), List.of(), List.of());

        Result result = new CountRun(folder)
                .with(options)
                .file("a", "The cat, the CAT; the ÉTÉ été Été dog elephant")
                .run();

        assertThat(result.parts()).containsValue("cat\t2\nété\t3\n");
        assertThat(result.summary().totalWords()).isEqualTo(6);
        assertThat(result.summary().topWords()).containsExactly(new WordFrequency("été", 3));
        assertThat(result.counters()).containsEntry("LONG_WORDS_SKIPPED", 1L);
        assertThat(result.summary().warnings()).singleElement().asString().contains("maxWordLength");
    }

    @Test
    void aStopWordMatchesWhetherItsAccentsAreComposedOrNot() throws Exception {
        CountingOptions options = new CountingOptions(
                null, Tokenizer.WORDS, false, List.of("cafe\u0301", "thé"), 1, 1, 50, List.of(), List.of(), List.of());

        Result result = new CountRun(folder)
                .with(options)
                .file("a", "café cafe\u0301 thé the\u0301 cafe")
                .run();

        assertThat(result.counts()).isEqualTo(Map.of("cafe", 1L));
    }

    @Test
    void chineseIsCutByTheDictionaryAndOtherWordsStayAsWritten() throws Exception {
        CountRun run = new CountRun(folder)
                .with(options(Tokenizer.CHINESE, null))
                .file("a", Samples.encode("我们喜欢学习中文。我们用Hadoop3学习，café 𠀀", "GB18030"));

        assertThat(run.plan().plan().libraries()).containsExactly(TaskLibrary.CHINESE);
        assertThat(run.run().counts()).isEqualTo(ReferenceCount.words("我们 喜欢 学习 中文 我们 用 Hadoop3 学习 café 𠀀"));
    }

    @Test
    void eachFileIsReportedAndDamageIsWarnedAboutByName() throws Exception {
        Result result = new CountRun(folder)
                .file("gbk.log", Samples.encode("中文 测试", "GBK"))
                .file("cut.log", new byte[] {'a', (byte) 0xE4, (byte) 0xB8, 'b'})
                .run();

        assertThat(result.summary().files())
                .containsExactly(new FileReport("gbk.log", 9, "GB18030", 0), new FileReport("cut.log", 4, "UTF-8", 2));
        assertThat(result.counters()).containsEntry("MALFORMED_BYTES", 2L);
        assertThat(result.summary().warnings()).singleElement().asString().startsWith("cut.log: 2 malformed bytes");
    }

    @Test
    void inputsPackedIntoOneFileStayApart() throws Exception {
        CountRun run = new CountRun(folder);
        Path pack = Files.write(
                run.path("pack"),
                Samples.join(
                        Samples.encode("one", "UTF-8"),
                        Samples.encode("two", "UTF-16"),
                        Samples.encode("one rest", "UTF-8")));
        for (long[] slice : new long[][] {{0, 3}, {3, 8}, {11, 0}, {11, 3}}) {
            run.input(new CountingInput(
                    "at " + slice[0],
                    new FileStatus(slice[1], false, 1, 0, 0, new org.apache.hadoop.fs.Path(pack.toUri())),
                    slice[0]));
        }

        assertThat(run.run().counts()).isEqualTo(Map.of("one", 2L, "two", 1L));
    }

    @Test
    void aFileThatGrewAfterItWasListedIsReadToItsEnd() throws Exception {
        CountRun run = new CountRun(folder).file("live.log", "first sec");
        Files.writeString(run.path("live.log"), "first second\n");

        Result result = run.run();

        assertThat(result.counts()).containsOnlyKeys("first", "second");
        assertThat(result.summary().files().get(0).size()).isEqualTo(13);
        assertThat(result.summary().warnings()).singleElement().asString().startsWith("live.log grew");
    }

    @Test
    void manyFilesAroundTheSizeThatIsFetchedAheadAreEachCountedOnce() throws Exception {
        CountRun run = new CountRun(folder);
        Map<String, Long> expected = new HashMap<>();
        for (int file = 10; file < 60; file++) {
            // Four bytes a word, so that sizes fall on both sides of 16 KB and of 128 KB.
            int words = List.of(1, 4095, 4096, 4097, 32767, 32768, 32769).get(file % 7);
            run.file("f" + file, ("w" + file + " ").repeat(words));
            expected.put("w" + file, (long) words);
        }

        assertThat(run.run().counts()).isEqualTo(expected);

        Files.delete(run.path("f35"));
        assertThatThrownBy(run::run).hasMessageStartingWith("f35 was listed but");
    }

    @Test
    void aFileThatShrankOrVanishedFailsTheJobByName() throws Exception {
        CountRun run = new CountRun(folder).file("whole.log", "a").file("rotated.log", "first second");

        Files.writeString(run.path("rotated.log"), "new");
        assertThatThrownBy(run::run)
                .isInstanceOf(TaskException.class)
                .hasMessageStartingWith("rotated.log became shorter");

        CountRun other = new CountRun(folder).file("gone.log", "a");
        Files.delete(other.path("gone.log"));
        assertThatThrownBy(other::run)
                .isInstanceOf(TaskException.class)
                .hasMessageStartingWith("gone.log was listed but");
    }

    @Test
    void aSecondAttemptAndAFailedOnesDraftChangeNothing() throws Exception {
        CountRun run = new CountRun(folder).file("a", "a b a");
        Result first = run.run();
        Files.writeString(Path.of(run.plan().output().toUri()).resolve("_draft-attempt_1_0001_m_000000_0"), "a\t1\n");

        Result second = run.run();

        assertThat(second.parts()).isEqualTo(first.parts());
        assertThat(second.summary()).isEqualTo(first.summary());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1 << 30})
    void everyUnreadableFileIsNamedHoweverManyMapsThereAre(int splitBytes) throws Exception {
        CountRun run = new CountRun(folder)
                .conf("mapreduce.input.fileinputformat.split.maxsize", splitBytes)
                .file("a.pdf", "%PDF-1.7")
                .file("b.log", "fine")
                .file("c.gz", Arrays.copyOf(Packing.compress("gz", new byte[100]), 15))
                .file("d.log", "gone");
        Files.delete(run.path("d.log"));
        assertThatThrownBy(run::run)
                .isInstanceOf(TaskException.class)
                .hasMessageContainingAll("3 files cannot", "a.pdf is a PDF", "c.gz cannot be read", "d.log was listed");
    }

    @Test
    void mapsShareALargeZip() throws Exception {
        Packing members = new Packing();
        Random random = new Random(1);
        for (int member = 0; member < 12; member++) {
            members.and(
                    "m" + member,
                    random.ints(150_000, 0, 1000).mapToObj(n -> "word" + n).collect(Collectors.joining(" ")));
        }
        Result result = new CountRun(folder)
                .conf("mapreduce.input.fileinputformat.split.maxsize", 1)
                .file("a.zip", members.as("zip"))
                .run();
        assertThat(result.counters().get("SHUFFLED_MAPS")).isGreaterThan(1);
        assertThat(result.summary().totalWords()).isEqualTo(12 * 150_000);
        assertThat(result.summary().files()).hasSize(12);
    }

    @Test
    void anArchivesOdditiesAreWarnedAbout() throws Exception {
        byte[] tar = Packing.of("a", "x").and("b.part", "y").as("tar");
        Result result = new CountRun(folder)
                .file("a.tar", Samples.join(tar, tar))
                .file("b.zip", new Packing().as("zip"))
                .run();
        assertThat(result.summary().warnings())
                .containsExactly(
                        "b.zip holds no file to count.",
                        "a.tar!/b.part was left out as unfinished, until include names it.",
                        "a.tar!/a is in its archive more than once, and each copy was counted.");
    }

    @Test
    void onlyTheUnicodeTokenizerIsGivenItsLibrary() throws Exception {
        assertThat(new CountRun(folder).plan().plan().libraries()).isEmpty();
        assertThat(new CountRun(folder)
                        .with(options(Tokenizer.UNICODE, null))
                        .plan()
                        .plan()
                        .libraries())
                .containsExactly(TaskLibrary.UNICODE);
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
