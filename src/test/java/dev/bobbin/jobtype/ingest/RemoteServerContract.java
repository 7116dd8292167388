package dev.bobbin.jobtype.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.hash.Hashing;
import dev.bobbin.tasks.ingest.Connectors;
import dev.bobbin.tasks.ingest.remote.Connector;
import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteEntry.Kind;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import dev.bobbin.testing.ftp.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every {@link RemoteServer} does, whatever the protocol and the server. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RemoteServerContract {
    private static final Instant TIME = Instant.parse("2024-02-29T03:52:55Z");

    TestServer server;
    Path folder;
    private Connector connector;
    RemoteServer remote;

    abstract TestServer start(Path root) throws Exception;

    abstract Optional<String> expectedChecksum();

    @BeforeAll
    void startServer(@TempDir Path root) throws Exception {
        server = start(root);
        connector = Connectors.to(TestSettings.access(server.settings()));
    }

    @AfterAll
    void stopServer() throws IOException {
        if (server != null) {
            connector.close();
            server.close();
        }
    }

    @BeforeEach
    void connect() throws IOException {
        folder = Files.createTempDirectory(server.root(), "case");
        remote = connector.connect();
    }

    @AfterEach
    void disconnect() {
        remote.close();
    }

    @Test
    void startsInTheServedFolder() throws IOException {
        assertThat(remote.home()).isEqualTo(server.remote(server.root()));
    }

    @Test
    void listsKindsSizesAndExactTimes() throws IOException {
        write("a.txt", "hello".getBytes(UTF_8));
        write("sub/b.txt", new byte[0]);

        List<RemoteEntry> entries = remote.list(path(""));

        assertThat(entries)
                .extracting(RemoteEntry::name, RemoteEntry::kind)
                .containsExactlyInAnyOrder(tuple("a.txt", Kind.FILE), tuple("sub", Kind.FOLDER));
        assertThat(entries)
                .filteredOn(entry -> entry.kind() == Kind.FILE)
                .extracting(RemoteEntry::size, RemoteEntry::time)
                .containsExactly(tuple(5L, TIME.toEpochMilli()));
    }

    @Test
    void datesAFolderThatItMakesWithinAMinuteAndNeverLate() throws IOException {
        remote.createFolder(path(ClockProbe.NAME));

        assertThat(Instant.ofEpochMilli(remote.folderTime(path(ClockProbe.NAME)).orElseThrow()))
                .isBetween(Instant.now().minusSeconds(70), Instant.now());
        remote.deleteFolder(path(ClockProbe.NAME));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void makesAnEmptyFile() throws IOException {
        remote.createFile(path(ClockProbe.NAME));

        assertThat(folder.resolve(ClockProbe.NAME)).isEmptyFile();
        assertThat(remote.stat(List.of(path(ClockProbe.NAME)))).hasSize(1);
    }

    @Test
    void listsAnEmptyFolder() throws IOException {
        assertThat(remote.list(path(""))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".hidden",
                "数据 报告.txt",
                " leading",
                "trailing ",
                "two  spaces",
                "[ temp ]",
                "-a",
                "-l x",
                "st*r?",
                "03:52:55.log",
                "a -> b",
                "x; y=1",
                "12 Jan 5 2020 z",
                "100%20",
                "\"q\""
            })
    void handlesAnyNameAsAFolderAndAsAFile(String name) throws IOException {
        write(name + "/" + name, name.getBytes(UTF_8));
        write("other", new byte[1]);
        String file = path(name + "/" + name);

        assertThat(remote.list(path(""))).extracting(RemoteEntry::name).containsExactlyInAnyOrder(name, "other");
        assertThat(remote.list(path(name))).extracting(RemoteEntry::name).containsExactly(name);
        assertThat(remote.stat(List.of(file)).get(file).time()).isEqualTo(TIME.toEpochMilli());
        assertThat(read(file, 0, 100)).asString(UTF_8).isEqualTo(name);
        remote.delete(file);
        assertThat(folder.resolve(name)).isEmptyDirectory();
    }

    @Test
    void describesManyFilesAsTheListingDoesAndLeavesOutTheMissing() throws IOException {
        List<String> files = new ArrayList<>();
        for (int size = 0; size < 300; size++) {
            write("f" + size, new byte[size]);
            files.addAll(List.of(path("f" + size), path("missing" + size)));
        }

        Map<String, RemoteEntry> found = remote.stat(files);

        assertThat(found).hasSize(300);
        assertThat(remote.list(path("")))
                .hasSize(300)
                .allSatisfy(listed -> assertThat(found.get(path(listed.name())))
                        .extracting(RemoteEntry::size, RemoteEntry::time)
                        .containsExactly(Long.parseLong(listed.name().substring(1)), listed.time()));
    }

    @Test
    void readsLineEndsAndEveryOtherByteUnchanged() throws IOException {
        byte[] content = random(300_000);
        System.arraycopy("a\r\nb\nc\r".getBytes(UTF_8), 0, content, 0, 7);
        write("binary", content);
        write("empty", new byte[0]);

        for (int again = 0; again < 3; again++) {
            assertThat(read(path("binary"), 0, content.length)).isEqualTo(content);
            assertThat(read(path("empty"), 0, 0)).isEmpty();
        }
        assertThat(remote.isUsable()).isTrue();
    }

    @Test
    void readsARangeAndSaysWhetherTheFileGoesOn() throws IOException {
        byte[] content = random(6_000_000);
        write("big", content);
        assertThat(remote.canSeek()).isTrue();

        for (int[] range : new int[][] {{0, 10}, {70_001, 170_000}, {5_999_000, 6_000_000}, {0, 6_000_000}}) {
            ByteArrayOutputStream sink = new ByteArrayOutputStream();
            boolean goesOn = remote.read(path("big"), range[0], range[1] - range[0], sink);

            assertThat(sink.toByteArray()).isEqualTo(Arrays.copyOfRange(content, range[0], range[1]));
            assertThat(goesOn).isEqualTo(range[1] < content.length);
            if (!remote.isUsable()) {
                remote.close();
                remote = connector.connect();
            }
        }
    }

    @Test
    void stopsAtTheEndOfAFileThatIsShorterThanExpected() throws IOException {
        byte[] content = random(100_000);
        write("shrunk", content);

        for (int expected : new int[] {100_001, 10_000_000}) {
            assertThat(read(path("shrunk"), 0, expected)).isEqualTo(content);
        }
    }

    @Test
    void passesOnRefusalsAndStaysUsable() throws IOException {
        write("there", new byte[3]);

        assertRefused(() -> remote.list(path("missing")));
        assertRefused(() -> read(path("missing"), 0, 1));
        assertThatThrownBy(() -> remote.delete(path("missing"))).isInstanceOf(RemoteException.class);
        assertThat(read(path("there"), 0, 3)).hasSize(3);
    }

    @Test
    void neverSendsALineBreakAsASecondCommand() throws IOException {
        write("victim", new byte[1]);

        assertThatThrownBy(() -> read(path("x\r\nDELE " + path("victim")), 0, 1))
                .isInstanceOf(RemoteException.class);

        assertThat(remote.stat(List.of(path("victim")))).hasSize(1);
    }

    @Test
    void movesIntoFoldersThatItMakes() throws IOException {
        write("a", new byte[4]);

        remote.move(path("a"), path("done/2024/a"));

        assertThat(folder.resolve("done/2024/a")).hasSize(4);
        assertThat(folder.resolve("a")).doesNotExist();
    }

    @Test
    @SuppressWarnings("deprecation") // MD5 is what these servers have.
    void givesTheChecksumThatTheServerOffers() throws IOException {
        byte[] content = random(100_000);
        write("a b", content);

        assertThat(remote.checksumAlgorithm()).isEqualTo(expectedChecksum());
        assertThat(remote.checksum(path("a b"), content.length))
                .isEqualTo(expectedChecksum()
                        .map(md5 -> Hashing.md5().hashBytes(content).toString()));
    }

    @Test
    void refusesAFolderWithMoreEntriesThanTheLimit() throws IOException {
        for (int file = 0; file < 2_010; file++) {
            Files.createFile(folder.resolve("f" + file));
        }

        assertThatThrownBy(() -> remote.list(path(""))).hasMessageContaining("bobbin.ingest.max-files");
    }

    @Test
    void reportsAWrongPasswordAsFinalWithoutRepeatingIt() {
        assertLoginFails(server.settingsWith("password", "wrong-secret"), "refused the login")
                .hasMessageNotContaining("wrong-secret");
    }

    org.assertj.core.api.AbstractThrowableAssert<?, ?> assertLoginFails(Map<String, String> settings, String words) {
        return assertThatThrownBy(() -> assertLogsIn(settings))
                .isInstanceOfSatisfying(
                        RemoteException.class, e -> assertThat(e.isPassing()).isFalse())
                .hasMessageContaining(words);
    }

    void assertLogsIn(Map<String, String> settings) throws IOException {
        try (Connector other = Connectors.to(TestSettings.access(settings));
                RemoteServer connection = other.connect()) {
            assertThat(connection.list(path(""))).isNotNull();
        }
    }

    private static void assertRefused(org.assertj.core.api.ThrowableAssert.ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        RemoteException.class, e -> assertThat(e.isPassing()).isFalse())
                .hasMessageFindingMatch("The server answered: (550|SSH_FX_NO_SUCH_FILE)");
    }

    String path(String name) {
        return RemotePaths.join(server.remote(folder), name);
    }

    void write(String name, byte[] content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.setLastModifiedTime(Files.write(folder.resolve(name), content), FileTime.from(TIME));
    }

    byte[] read(String file, long offset, long length) throws IOException {
        ByteArrayOutputStream sink = new ByteArrayOutputStream();
        remote.read(file, offset, length, sink);
        return sink.toByteArray();
    }

    static byte[] random(int size) {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        return content;
    }
}
