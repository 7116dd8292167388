package dev.bobbin.jobtype.ingest;

import static dev.bobbin.model.ErrorCode.TRANSFER_FAILED;
import static dev.bobbin.model.state.Failure.Kind.PASSING;
import static dev.bobbin.model.state.Failure.Kind.PERMANENT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.testing.Refusals;
import dev.bobbin.testing.ftp.ScriptedFtp;
import java.io.IOException;
import java.net.Socket;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that refuse, hang up or change their files. */
class BrokenTransfersIT extends ScriptedCase {
    private static final byte[] CONTENT = RemoteServerContract.random(100_000);

    @ParameterizedTest
    @ValueSource(strings = {"426 Connection closed.", "226 Done."})
    void aTransferThatKeepsEndingEarlyIsResumedFromItsOffset(String reply) throws IOException {
        server.put("/big", CONTENT, ScriptedFtp.LONG_AGO);
        server.on("RETR", (session, path) -> {
            byte[] rest = session.rest();
            session.send(
                    Arrays.copyOf(rest, Math.min(rest.length, 12_500)), rest.length > 12_500 ? reply : "226 Done.");
        });

        rig.run().succeeded();

        assertThat(rig.bytes("big")).isEqualTo(CONTENT);
        assertThat(server.received("REST")).hasSize(7).startsWith("12500", "25000");
    }

    @Test
    void aServerWithoutRestIsResumedByReadingPastWhatHasArrived() throws IOException {
        server.put("/big", CONTENT, ScriptedFtp.LONG_AGO);
        server.on("REST", (session, offset) -> session.reply("502 No."));
        server.on(
                "RETR",
                (session, path) -> session.send(
                        Arrays.copyOf(CONTENT, server.received("RETR").size() * 50_000), "226 Done."));

        rig.run().succeeded();

        assertThat(rig.bytes("big")).isEqualTo(CONTENT);
    }

    @Test
    void aFileThatNeverArrivesWholeIsNeverPublished() throws IOException {
        server.put("/big", CONTENT, ScriptedFtp.LONG_AGO);
        server.on("RETR", (session, path) -> {
            byte[] rest = session.rest();
            session.send(Arrays.copyOf(rest, rest.length - 1), "226 Done.");
        });

        assertThat(rig.run("afterCopy", "DELETE").failed(TRANSFER_FAILED, PASSING))
                .contains("99999 of the 100000");
        assertThat(rig.names(rig.output)).allMatch(name -> name.startsWith("_bobbin/manifests/"));
        assertThat(server.files).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aControlConnectionLostDuringATransferCostsNothing(boolean silently) throws IOException {
        server.put("/big", CONTENT, ScriptedFtp.LONG_AGO);
        configure(Map.of("timeout", "500ms"));
        server.on("RETR", (session, path) -> {
            try (Socket data = session.openData()) {
                if (!silently) {
                    session.hangUp();
                }
                data.getOutputStream().write(CONTENT);
            }
        });

        rig.run().succeeded();

        assertThat(rig.bytes("big")).isEqualTo(CONTENT);
        assertThat(server.received("RETR")).hasSize(1);
        assertThat(server.received("SIZE")).contains("/big");
    }

    @ParameterizedTest
    @CsvSource({"HELLO, 421 There are too many connections.", "PASS, 530 Login incorrect."})
    void aServerThatTakesTwoConnectionsIsServedWithTwo(String verb, String refusal) throws IOException {
        IntStream.range(0, 60).forEach(i -> server.put("/d" + i % 6 + "/f" + i, "x"));
        Set<ScriptedFtp.Session> admitted = new HashSet<>();
        AtomicInteger refused = new AtomicInteger();
        server.on(verb, (session, argument) -> {
            synchronized (admitted) {
                admitted.retainAll(server.sessions);
                if (admitted.size() < 2 && admitted.add(session)) {
                    session.usual();
                    return;
                }
            }
            refused.incrementAndGet();
            session.reply(refusal);
            session.hangUp();
        });

        assertThat(rig.run().succeeded().files()).isEqualTo("COPIED 60");
        assertThat(refused).hasValueBetween(1, 30);
    }

    @Test
    void connectionsAreReusedAndStayWithinTheRequestsLimit() throws IOException {
        IntStream.range(0, 200).forEach(i -> server.put("/f" + i, "x"));
        IngestRig.Run run = rig.plan("maxConnections", 3);
        await().until(server.sessions::isEmpty);
        server.commands.clear();

        assertThat(run.start().finish().files()).isEqualTo("COPIED 200");

        assertThat(server.received("PASS")).hasSize(3);
        await().until(server.sessions::isEmpty);
    }

    @Test
    void aServerThatIsFullAtFirstIsWaitedFor() throws IOException {
        server.put("/a", "x");
        configure(Map.of("retry-for", "30s"));
        server.on(
                "PASS",
                (session, password) -> session.reply(
                        server.received("PASS").size() < 3
                                ? "530 Sorry, the maximum number of clients (2) for this user are already connected."
                                : "230 Welcome."));

        assertThat(rig.run().succeeded().files()).isEqualTo("COPIED 1");
    }

    @Test
    void aWrongPasswordIsTriedOnceAndNeverRepeated() throws IOException {
        configure(Map.of("password", "guess-1"));
        server.on("PASS", (session, password) -> session.reply("530 Bad password '" + password + "'."));

        assertThat(rig.run().failed(TRANSFER_FAILED, PERMANENT))
                .contains("530 Bad password", "bobbin.servers.partner.password")
                .doesNotContain("guess-1");
        assertThat(server.received("PASS")).hasSize(1);
    }

    @Test
    void aServerThatIsAwayIsAPassingFaultBeforeAndAfterPlanning() throws IOException {
        server.put("/a", "x");
        IngestRig.Run planned = rig.plan();
        server.on("HELLO", (session, none) -> session.hangUp());

        assertThat(planned.start().finish().failed(TRANSFER_FAILED, PASSING))
                .contains("'a'", "Cannot reach server 'partner'");
        assertThat(rig.run().failed(TRANSFER_FAILED, PASSING)).contains("Cannot reach server 'partner'");
    }

    @Test
    void whenNoDataConnectionWorksTheRemainingFilesAreNotTried() throws IOException {
        IntStream.range(0, 300).forEach(i -> server.put("/f" + i, "x"));
        server.on("RETR", (session, path) -> session.reply("425 Failed to establish connection."));

        IngestRig.Run run = rig.run();

        assertThat(run.failed(TRANSFER_FAILED, PASSING)).contains("425");
        assertThat(run.files()).isEqualTo("FAILED 300");
        assertThat(server.received("RETR")).hasSizeLessThan(300);
    }

    @Test
    void aMissingFolderFailsWithTheServersReply() {
        Refusals.assertRefused(ErrorCode.INPUT_NOT_FOUND, () -> rig.run("sourcePath", "/nothing"))
                .hasMessageContaining("550 Failed to change directory.");
    }

    @Test
    void refusedFilesAndFoldersFailTheJobAndARerunFetchesJustThose() throws IOException {
        List.of("/a", "/secret", "/closed/b").forEach(name -> server.put(name, name));
        AtomicBoolean refusing = new AtomicBoolean(true);
        for (String verb : List.of("RETR", "SIZE", "CWD")) {
            server.on(verb, (session, path) -> {
                if (refusing.get() && List.of("/secret", "/closed").contains(path)) {
                    session.reply("550 Permission denied.");
                } else {
                    session.usual();
                }
            });
        }
        IngestRig.Run first = rig.run();
        assertThat(first.failed(TRANSFER_FAILED, PERMANENT))
                .contains("'secret'", "'closed/'", "550 Permission denied.");
        assertThat(rig.texts()).containsOnlyKeys("a");
        refusing.set(false);
        server.commands.clear();

        IngestRig.Run rerun = rig.run().succeeded();

        assertThat(server.received("RETR")).containsExactlyInAnyOrder("/secret", "/closed/b");
        assertThat(rig.broughtBy(rerun)).containsExactly("a", "closed/b", "secret");
    }

    @ParameterizedTest
    @CsvSource({"grows, OLDOLD+", "is replaced, NEWNEW", "shrinks, N"})
    void aFileThatChangesDuringItsCopyIsLeftForTheNextRun(String change, String after) throws IOException {
        server.put("/f", "OLDOLD");
        server.on("RETR", (session, path) -> {
            if (server.received("RETR").size() > 1) {
                session.usual();
                return;
            }
            server.put("/f", after.getBytes(UTF_8), ScriptedFtp.LONG_AGO.plusSeconds(1));
            // One server goes on with the new bytes, another breaks off.
            session.send(change.equals("is replaced") ? "OLDNEW" : "OLD", "226 Done.");
        });

        IngestRig.Run run = rig.run("afterCopy", "DELETE").succeeded();

        assertThat(run.files()).isEqualTo("DEFERRED 1");
        assertThat(run.outcome().warnings()).singleElement().asString().contains("'f' is left for the next run");
        assertThat(rig.texts()).isEmpty();
        assertThat(server.received("DELE")).containsOnly("/" + ClockProbe.NAME);
        rig.run().succeeded();
        assertThat(rig.texts()).containsEntry("f", after);
    }

    @Test
    void aFileLongerThanItsStaleSizeIsNotCutShort() throws IOException {
        server.put("/f", "abc");
        server.on("RETR", (session, path) -> session.send("abcdef", "226 Done."));

        assertThat(rig.run().files()).isEqualTo("DEFERRED 1");
    }

    @Test
    void aFileRenamedAwayIsNoFailureAndOneThatTheServerDeletesOnDownloadIsKept() throws IOException {
        server.put("/upload.part", "x");
        server.put("/once", "y");
        IngestRig.Run run = rig.plan();
        server.files.remove("/upload.part");
        server.on("RETR", (session, path) -> {
            session.usual();
            server.files.remove(path);
        });

        assertThat(run.start().finish().succeeded().files()).isEqualTo("COPIED 1, DEFERRED 1");
        assertThat(rig.texts()).isEqualTo(Map.of("once", "y"));
    }

    @Test
    void aFileThatFailsTheServersChecksumIsNotPublished() throws IOException {
        server.put("/good", "123456789");
        server.put("/bad", "123456780");
        server.on("FEAT", (session, none) -> session.reply("211-Features:\r\n XCRC\r\n211 End"));
        server.on("XCRC", (session, path) -> session.reply("250 CBF43926"));

        assertThat(rig.run().failed(TRANSFER_FAILED, PASSING)).contains("'bad'", "checksum is cbf43926");
        assertThat(rig.texts()).containsOnlyKeys("good");

        configure(Map.of("checksums", "false"));
        assertThat(rig.run().succeeded().files()).isEqualTo("COPIED 1, INHERITED 1, SKIPPED 1");
    }
}
