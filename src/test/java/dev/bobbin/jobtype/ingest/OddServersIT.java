package dev.bobbin.jobtype.ingest;

import static dev.bobbin.model.ErrorCode.TRANSFER_FAILED;
import static dev.bobbin.model.state.Failure.Kind.PERMANENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.state.Failure;
import dev.bobbin.testing.ftp.ApacheFtp;
import dev.bobbin.testing.ftp.TestServer;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers whose names and listings are out of the ordinary. */
class OddServersIT extends ScriptedCase {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "GBK"})
    void aChineseNameArrivesTheSameFromEitherCharset(Charset charset) throws IOException {
        server.speak(charset);
        server.put("/数据/报告.txt", "x");
        configure(Map.of());

        rig.run("sourcePath", "/").succeeded();

        assertThat(rig.texts()).containsOnlyKeys("数据/报告.txt");
    }

    @Test
    void aNameInAnotherCharsetFailsAndNamesTheSetting() throws IOException {
        server.speak(Charset.forName("GBK"));
        server.put("/报告.txt", "x");
        server.put("/plain.txt", "y");

        assertThat(rig.run().failed(TRANSFER_FAILED, PERMANENT)).contains("bobbin.servers.partner.charset");
        assertThat(rig.texts()).containsOnlyKeys("plain.txt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"needs", "refuses", "takesForAName"})
    void hiddenFilesArriveWhateverTheServerMakesOfTheAllOption(String manner) throws IOException {
        server.put("/.hidden", "h");
        server.put("/sub/.also", "a");
        server.put("/sub/shown", "s");
        server.on("LIST", (session, option) -> {
            if (manner.equals("needs")) {
                session.usual();
            } else if (option.isEmpty()) {
                session.send(session.listing(true), "226 Done.");
            } else if (manner.equals("refuses")) {
                session.reply("501 No options here.");
            } else {
                session.send("", "226 Done.");
            }
        });

        rig.run().succeeded();

        assertThat(rig.texts()).containsOnlyKeys(".hidden", "sub/.also", "sub/shown");
    }

    @Test
    void namesThatHadoopForbidsAreEscapedWithoutCollisionAndTheManifestHasBoth() throws IOException {
        server.put("/03:52:55.log", "colons");
        server.put("/03%3A52%3A55.log", "percents");
        server.put("/_bobbin/receipts/x", "not ours");

        IngestRig.Run run = rig.run().succeeded();

        assertThat(rig.texts())
                .isEqualTo(Map.of(
                        "03%3A52%3A55.log",
                        "colons", "03%253A52%253A55.log", "percents", "%5Fbobbin/receipts/x", "not ours"));
        assertThat(run.manifest().get("files"))
                .map(file ->
                        file.get("source").asText() + " " + file.get("target").asText())
                .contains("/03:52:55.log 03%3A52%3A55.log");
        assertThat(rig.broughtBy(run))
                .containsExactlyInAnyOrderElementsOf(rig.texts().keySet());
        assertThat(rig.run().files()).isEqualTo("SKIPPED 3");
    }

    @Test
    void listedNamesCanNeitherLeaveTheOutputNorInjectACommand() throws IOException {
        for (String name : List.of("/good", "/../escape", "/a\rDELE good")) {
            server.put(name, "x");
        }
        String file = "-rw-r--r-- 1 0 0 1 May 20  2024 ";
        server.on(
                "LIST",
                (session, option) -> session.send(
                        Stream.of("good", "../escape", "/escape", "a\rDELE good", "b\r\nDELE good")
                                .map(name -> file + name + "\r\n")
                                .collect(Collectors.joining()),
                        "226 Done."));

        IngestRig.Run run = rig.run();

        run.failed(TRANSFER_FAILED, PERMANENT);
        assertThat(run.files()).isEqualTo("COPIED 1, FAILED 5");
        assertThat(rig.texts()).containsOnlyKeys("good");
        assertThat(folder.resolve("escape")).doesNotExist();
        assertThat(server.commands).noneMatch(command -> command.contains("DELE") || command.contains("escape"));
    }

    @Test
    void aListingThatTheServerCutShortFailsAndNamesTheLimit() throws IOException {
        server.put("/a", "x");
        server.on(
                "LIST",
                (session, option) -> session.send(
                        session.listing(true), "226-Options: -a -l \r\n226 Output truncated to 10000 matches"));

        assertThat(rig.run().failed(TRANSFER_FAILED, PERMANENT)).contains("10000", "LimitRecursion");
    }

    @Test
    void noFileIsDroppedForItsDateEvenWhenListIsAllTheServerHas() throws IOException {
        List.of("/leap", "/chinese", "/spelled").forEach(name -> server.put(name, "x"));
        List.of("FEAT", "SIZE", "MDTM", "EPSV")
                .forEach(verb -> server.on(verb, (session, argument) -> session.reply("502 No.")));
        server.on("PASV", (session, none) -> {
            int port = session.listen();
            session.reply("227 Passive (127,0,0,1," + port / 256 + "," + port % 256 + ")");
        });
        server.on("LIST", (session, option) -> session.send("""
                total 3
                -rw-r--r-- 1 0 0 1 Feb 29 10:00 leap
                -rw-r--r-- 1 0 0 1 5月 20 2024 chinese
                -rw-r--r-- 1 0 0 1 五月 20 10:15 spelled
                """, "226 Done."));

        assertThat(rig.run().succeeded().files()).isEqualTo("COPIED 3");
        // A file without a readable time can never be shown to be unchanged.
        assertThat(rig.run().succeeded().files()).isEqualTo("SKIPPED 3");
    }

    @Test
    void theAddressInAPassiveReplyIsIgnored() throws IOException {
        server.put("/a", "x");
        server.on("EPSV", (session, none) -> session.reply("500 Unknown."));
        server.on("PASV", (session, none) -> {
            int port = session.listen();
            // The server listens on 127.0.0.1 alone.
            session.reply("227 Passive (127,0,0,2," + port / 256 + "," + port % 256 + ")");
        });

        assertThat(rig.run().succeeded().files()).isEqualTo("COPIED 1");
    }

    @Test
    void aServerThatLosesCommandsSentAheadIsAskedOneAtATime() throws IOException {
        List.of("/a", "/b", "/c").forEach(name -> server.put(name, "x"));
        for (String verb : List.of("SIZE", "MDTM")) {
            server.on(verb, (session, path) -> {
                session.dropTypeAhead();
                session.usual();
            });
        }
        configure(Map.of("timeout", "500ms"));

        assertThat(rig.run().succeeded().files()).isEqualTo("COPIED 3");
    }

    @Test
    void linksAndSpecialFilesAreSkippedAndReported() throws IOException {
        server.on(
                "LIST",
                (session, option) -> session.send(
                        "lrwxrwxrwx 1 0 0 2 May 20  2024 up -> ..\r\nprw-r--r-- 1 0 0 0 May 20  2024 pipe\r\n",
                        "226 Done."));

        IngestRig.Run run = rig.run().succeeded();

        assertThat(run.files()).isEqualTo("IGNORED 2");
        assertThat(run.outcome().warnings())
                .contains("'up' was ignored: It is a link. Set followLinks to copy what it leads to.");
    }

    @Test
    void aLinkUpwardThatIsShownAsAFolderIsSkippedButRealFoldersOfOneNameAreNot() throws Exception {
        java.nio.file.Path root = folder.resolve("served");
        Files.writeString(Files.createDirectories(root.resolve("a")).resolve("file"), "x");
        Files.createSymbolicLink(root.resolve("a/up"), java.nio.file.Path.of(".."));
        Files.writeString(Files.createDirectories(root.resolve("d/d/d/d")).resolve("deep"), "y");
        try (TestServer apache = new ApacheFtp(root, "ftpes")) {
            rig = newRig(apache.settings());

            IngestRig.Run run = rig.run().succeeded();

            assertThat(rig.texts()).containsOnlyKeys("a/file", "d/d/d/d/deep");
            assertThat(run.outcome().warnings()).singleElement().asString().contains("'a/up/' was ignored");
        }
    }

    @Test
    void endlessRepliesAndLinesAreRefused() throws IOException {
        server.on("LIST", (session, option) -> session.send("x".repeat(100_000), "226 Done."));
        assertThat(rig.run().failed(TRANSFER_FAILED, PERMANENT)).contains("over 4096 characters");

        server.on("HELLO", (session, none) -> session.reply("220-" + "x".repeat(3_000_000)));
        assertThat(rig.run().failed(TRANSFER_FAILED, Failure.Kind.PASSING)).contains("longer than 1 MB");
    }
}
