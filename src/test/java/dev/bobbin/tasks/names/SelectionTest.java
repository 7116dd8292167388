package dev.bobbin.tasks.names;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.tasks.ingest.remote.RemotePaths;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *.csv        | a/b/c.csv      | true
            *.csv        | a.csv.part     | false
            /*.csv       | a/c.csv        | false
            ./*.csv      | c.csv          | true
            a/*.csv      | a/b/c.csv      | false
            a/**/*.csv   | a/c.csv        | true
            a/**/*.csv   | a/b/b/c.csv    | true
            **/*.csv     | c.csv          | true
            logs/        | x/logs/y/z     | true
            *.{csv,tsv}  | a.tsv          | true
            day[0-9]?    | day1x          | true
            \\[1].log    | [1].log        | true
            caf\u00e9.txt | cafe\u0301.txt | true
            a+b(1).txt   | a+b(1).txt     | true
            """)
    void includeTakesWhatExcludeLeavesOut(String glob, String path, boolean matches) {
        assertThat(new Selection(List.of(glob), List.of()).takesFile(path)).isEqualTo(matches);
        assertThat(new Selection(List.of(), List.of(glob)).takesFile(path)).isEqualTo(!matches);
    }

    @Test
    void entersEveryFolderAboveAFileThatItTakesAndSkipsOthers() {
        assertThat(new Selection(List.of("a/*.csv"), List.of()).entersFolder("b"))
                .isFalse();
        assertThat(new Selection(List.of(), List.of("tmp")).entersFolder("a/tmp"))
                .isFalse();
        Random random = new Random(4);
        int taken = 0;
        for (int round = 0; round < 5_000; round++) {
            Selection selection =
                    new Selection(List.of(path(random, "a", "b", "*", "**")), List.of(path(random, "b", "c", "**")));
            String file = path(random, "a", "b", "c");
            if (selection.takesFile(file)) {
                taken++;
                RemotePaths.ancestors("/" + file)
                        .forEach(folder -> assertThat(selection.entersFolder(folder.substring(1)))
                                .isTrue());
            }
        }
        assertThat(taken).isGreaterThan(500);
    }

    private static String path(Random random, String... names) {
        return random.ints(1 + random.nextInt(4), 0, names.length)
                .mapToObj(i -> names[i])
                .collect(Collectors.joining("/"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a.csv.TMP | | true",
                "batch.tmp/a.csv | | true",
                "out/_temporary/0/part-0 | | true",
                "d/.a.csv.Xk3pQz | | true",
                ".config.Backup | | false",
                "part-00000 | | false",
                "tmp/a.in.csv | | false",
                "a.part.csv | | false",
                "a.csv.part | a.* | true",
                ".in.a.csv | *.csv | true",
                "2024/a.tmp | 2024/** | true",
                "a.tmp | *.{csv,tmp} | false",
                ".in.a | .in.* | false",
                "batch.tmp/a.csv | batch.tmp | false"
            })
    void aTemporaryNameIsDataOnlyIfAGlobSpellsItsMark(String path, String include, boolean unfinished) {
        Selection selection = new Selection(include == null ? List.of() : List.of(include), List.of());

        assertThat(selection.looksUnfinished(path)).isEqualTo(unfinished);
    }
}
