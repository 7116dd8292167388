package dev.bobbin.jobtype.wordcount.input;

import static dev.bobbin.model.ErrorCode.FORBIDDEN;
import static dev.bobbin.model.ErrorCode.INPUT_NOT_FOUND;
import static dev.bobbin.model.ErrorCode.INVALID_REQUEST;
import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.tasks.names.Selection;
import dev.bobbin.tenant.PathGrants;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What listing does on every file system. */
abstract class InputFilesContract {
    Hadoop hadoop;
    PathGrants grants;
    Location root;
    private Selection selection = Selection.ALL;

    /** Jobs may use only {@code folder}, which is empty. */
    void use(Hadoop installation, Location folder) {
        hadoop = installation;
        root = folder;
        grants = TestHadoop.grants(hadoop, root.toString());
    }

    @Test
    void readsNamesThatLookLikeSyntax() throws IOException {
        List<String> names = List.of(
                " a b .log",
                "${env.HOME}.log",
                "%20.log",
                "[1].log",
                "a#b?.log",
                "a+b.log",
                "a[.log",
                "file,/a.log",
                "数据.log");
        create(names.toArray(String[]::new));

        for (String name : names) {
            assertThat(list(name)).containsExactly(name);
        }
        assertThat(list("")).isEqualTo(names);
        assertThat(list("*.log", "file,")).isEqualTo(names);
    }

    @Test
    void matchesNamesWithColons() throws IOException {
        assumeFalse(root.scheme().equals("hdfs"), "HDFS has no such names");
        create("a::1.tsv", "12:00/b.tsv");

        assertThat(list("*.tsv")).containsExactly("a::1.tsv");
        assertThat(list("*/*.tsv")).containsExactly("12:00/b.tsv");
        assertThat(list("")).hasSize(2);
    }

    @Test
    void prefersALiteralNameToItsReadingAsAGlob() throws IOException {
        create("1.log", "2.log", "[1].log", "d1/a.log", "d[1]/b.log");

        assertThat(list("[1].log")).containsExactly("[1].log");
        assertThat(list("[2].log")).containsExactly("2.log");
        assertThat(list("d[1]/*.log")).containsExactly("d[1]/b.log");
    }

    @Test
    void readsHiddenNamesOnlyWhenNamedOutright() throws IOException {
        create("a.log", "_a.log", ".b.log", "_tmp/c.log", "day/_tmp/d.log", "day/_e.log", "day/f.log");

        assertThat(list("")).containsExactly("a.log", "day/f.log");
        assertThat(list("*.log", "*/*.log")).containsExactly("a.log", "day/f.log");
        assertThat(list("_a.log", "_tmp", "*/_e.log")).containsExactly("_a.log", "_tmp/c.log", "day/_e.log");
    }

    @Test
    void skipsClutterAndUnfinishedFilesUnlessTheyAreAskedFor() throws IOException {
        create("a.log", "y._COPYING_", "z.tmp", "Thumbs.db", "day/Desktop.ini", "__MACOSX/._a.log", "day/b.log.part");
        assertThat(list("")).containsExactly("a.log");
        assertThat(list("*")).containsExactly("a.log");
        assertThat(list("*.tmp", "y._COPYING_", "Thumbs.db")).containsExactly("Thumbs.db", "y._COPYING_", "z.tmp");
        selection = new Selection(List.of("*.part", "y*"), List.of());
        assertThat(list("")).containsExactly("day/b.log.part");
        assertThat(list("day/*")).containsExactly("day/b.log.part");
    }

    @Test
    void readsAPartitionThatStartsWithAnUnderscore() throws IOException {
        create("_day=1/a.log", "_day=1/_SUCCESS", "_temporary/_day=2/b.log");
        assertThat(list("")).containsExactly("_day=1/a.log");
        assertThat(list("*/*")).containsExactly("_day=1/a.log");
    }

    @Test
    void aFolderWithNothingToCountAddsNoFile() throws IOException {
        create("a.log", "quiet/_SUCCESS");
        assertThat(list("a.log", "quiet")).containsExactly("a.log");
    }

    @Test
    void globsSelectBelowEachInputAndAmongIngestedFiles() throws IOException {
        List<String> names = List.of("in/a.log", "in/b.png", "in/c.zip", "in/old/d.log", "in/x/old/e.log");
        create(names.toArray(String[]::new));
        selection = new Selection(List.of("*.log"), List.of("/old"));
        assertThat(list("in")).containsExactly("in/a.log", "in/c.zip", "in/x/old/e.log");
        InputFiles files = newListing();
        files.addIngested(
                root.child("in"),
                names.stream().map(name -> Location.parse("./" + name, root)).toList());
        assertThat(files.files()).extracting(files::globbedPath).containsExactly("a.log", "c.zip", "x/old/e.log");
    }

    @Test
    void listsAFileOnceWhenTwoInputsMatchIt() throws IOException {
        create("day/a.log", "day/b.txt");

        assertThat(list("day/*.log", "day", "day\\a.log", "day/../day/a.log"))
                .containsExactly("day/a.log", "day/b.txt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"b.log", "*.txt", "none/*", "a.log/b", "a.log/*", "a[", "a:b", "hidden/*"})
    void namesTheOneInputThatMatchesNothing(String input) throws IOException {
        create("a.log", "hidden/_SUCCESS");

        assertRefused(INPUT_NOT_FOUND, () -> list("a.log", input)).hasMessageContaining(root + "/" + input);
    }

    @Test
    void expandsBracesAcrossNamesWithinTheAllowedPaths() throws IOException {
        create("a/1.log", "b.log", "c.log");

        assertThat(list("{a/1,b}.log")).containsExactly("a/1.log", "b.log");
        assertRefused(FORBIDDEN, () -> list("{../other,b.log}"));
        assertRefused(INVALID_REQUEST, () -> list("{a/,b/}".repeat(40)));
    }

    @Test
    void takesIngestedFilesLiterallyAndMissesNone() throws IOException {
        create("*", ".hidden", "other", "day/a");
        InputFiles files = newListing();

        files.addIngested(
                root,
                List.of(
                        root.child("Thumbs.db"),
                        root.child("__MACOSX").child("a"),
                        root.child("*"),
                        root.child(".hidden"),
                        root.child("day").child("a")));

        assertThat(names(files)).containsExactly("*", ".hidden", "day/a");
        assertRefused(INPUT_NOT_FOUND, () -> files.addIngested(root, List.of(root.child("other"), root.child("gone"))))
                .hasMessageContaining("gone");
    }

    void create(String... files) throws IOException {
        FileSystem fs = root.toPath().getFileSystem(hadoop.conf());
        for (String file : files) {
            fs.create(Location.parse("./" + file, root).toPath()).close();
        }
    }

    List<String> list(String... inputs) throws IOException {
        InputFiles files = newListing();
        for (String input : inputs) {
            files.add(grants.admit(root + "/" + input));
        }
        return names(files);
    }

    private InputFiles newListing() {
        return new InputFiles(hadoop.conf(), grants.resolvedRules(), selection, root.child("out"), 1_000);
    }

    private List<String> names(InputFiles files) {
        return files.files().stream()
                .map(file -> file.shown().toString().substring(root.toString().length() + 1))
                .toList();
    }
}
