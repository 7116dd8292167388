package dev.bobbin.jobtype.wordcount.input;

import static dev.bobbin.model.ErrorCode.FORBIDDEN;
import static dev.bobbin.model.ErrorCode.INPUT_NOT_FOUND;
import static dev.bobbin.model.ErrorCode.INPUT_TOO_LARGE;
import static dev.bobbin.model.ErrorCode.INPUT_UNREADABLE;
import static dev.bobbin.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.tasks.names.Selection;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The service's disk. */
class InputFilesTest extends InputFilesContract {
    @TempDir
    Path temp;

    private Path folder;

    @BeforeEach
    void useDisk() throws IOException {
        folder = Files.createDirectory(temp.toRealPath().resolve("in"));
        use(TestHadoop.local(folder.resolve("work")), Location.onDisk(folder));
    }

    @Test
    void countsAFileOnceHoweverManyLinksLeadToIt() throws IOException {
        create("logs/a.log");
        Files.createSymbolicLink(folder.resolve("current.log"), Path.of("logs/a.log"));
        Files.createSymbolicLink(folder.resolve("logs/up"), Path.of(".."));

        assertThat(list("", "current.log")).containsExactly("logs/a.log");
        assertThat(list("current.log")).containsExactly("current.log");
    }

    @Test
    void refusesALinkThatLeavesTheAllowedPaths() throws IOException {
        Path secret =
                Files.writeString(Files.createDirectory(temp.resolve("private")).resolve("pay.txt"), "1");
        Files.createSymbolicLink(folder.resolve("out"), secret.getParent());

        for (String input : List.of("", "out", "out/pay.txt", "out/missing", "*/pay.txt", "o*")) {
            assertRefused(FORBIDDEN, () -> list(input)).hasMessageNotContaining("private");
        }
    }

    @Test
    void leavesOutBobbinsOwnFolder() throws IOException {
        create("a.log", "work/attempts/1-1/job.xml");

        assertThat(list("")).containsExactly("a.log");
        assertThat(list("*")).containsExactly("a.log");
        assertRefused(INPUT_NOT_FOUND, () -> list("w*/attempts/*/job.xml"));
    }

    @Test
    void namesABrokenLink() throws IOException {
        create("a.log");
        Files.createSymbolicLink(folder.resolve("b.log"), Path.of("rotated.log"));

        assertRefused(INPUT_NOT_FOUND, () -> list("")).hasMessageContaining("b.log");
        assertThat(list("a*")).containsExactly("a.log");
    }

    @Test
    void neverOpensAPipe() throws Exception {
        create("a.log");
        assertThat(shell("mkfifo pipe")).isZero();

        assertThat(list("")).containsExactly("a.log");
        assertRefused(INPUT_UNREADABLE, () -> list("pipe"));
    }

    @Test
    void failsOnANameThatItCannotDecodeInsteadOfDroppingTheFile() throws Exception {
        create("a.log");
        assumeTrue(shell("touch \"$(printf '\\326\\320.log')\"") == 0, "The disk takes names in GBK");

        assertRefused(INPUT_UNREADABLE, () -> list("")).hasMessageContaining("Rename");
    }

    @Test
    void stopsAtTheLimitOnFiles() throws IOException {
        create("a", "b", "c");
        InputFiles files = new InputFiles(hadoop.conf(), grants.resolvedRules(), Selection.ALL, root.child("out"), 2);

        assertRefused(INPUT_TOO_LARGE, () -> files.add(root)).hasMessageContaining("bobbin.wordcount.max-files");
    }

    @Test
    void matchesGlobsAsTheJdkDoes() throws IOException {
        Random random = new Random(11);
        List<String> names = List.of("a", "b", "ab", "a.log", "b:1.log", "c d", "数", "_a", ".b");
        List<String> globs = List.of("*", "*", "?", "a*", "*.log", "[ab]", "[!a]*", "{a,ab}", "{*.log,c d}", "a", "b");
        Set<String> tree = new TreeSet<>();
        while (tree.size() < 120) {
            tree.add(pick(random, names, 3));
        }
        create(tree.toArray(String[]::new));
        int matched = 0;
        for (int round = 0; round < 300; round++) {
            int depth = 1 + random.nextInt(3);
            String glob = pick(random, globs, depth);
            var matcher = folder.getFileSystem().getPathMatcher("glob:" + glob);
            List<String> expected = tree.stream()
                    .filter(file -> !file.matches("(.*/)?[_.].*"))
                    .filter(file -> matcher.matches(Path.of(file).subpath(0, depth)))
                    .toList();
            if (expected.isEmpty()) {
                assertRefused(INPUT_NOT_FOUND, () -> list(glob));
            } else {
                assertThat(list(glob)).as(glob).isEqualTo(expected);
                matched++;
            }
        }
        assertThat(matched).isGreaterThan(150);
    }

    private static String pick(Random random, List<String> names, int depth) {
        return random.ints(depth, 0, names.size()).mapToObj(names::get).collect(Collectors.joining("/"));
    }

    private int shell(String command) throws Exception {
        return new ProcessBuilder("sh", "-c", command)
                .directory(folder.toFile())
                .start()
                .waitFor();
    }
}
