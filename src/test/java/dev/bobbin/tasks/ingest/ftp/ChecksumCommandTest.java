package dev.bobbin.tasks.ingest.ftp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChecksumCommandTest {
    private static final String MD5 = "0123456789abcdef0123456789abcdef";
    private static final String FILE = "/out/" + "f".repeat(32) + " " + "e".repeat(32);

    @Test
    void usesTheAlgorithmThatHashHasInForce() {
        ChecksumCommand command = ChecksumCommand.among(Map.of("HASH", "SHA-256;md5*", "XCRC", ""))
                .orElseThrow();

        assertThat(command.commandFor(FILE)).isEqualTo("HASH " + FILE);
        assertThat(command.read(new Reply(213, "213 MD5 0-49 " + MD5 + " " + FILE), FILE))
                .hasValue(MD5);
    }

    @Test
    void doesNotTakeAFilesNameForItsChecksum() {
        ChecksumCommand command = ChecksumCommand.among(Map.of("MD5", "")).orElseThrow();

        assertThat(command.read(new Reply(251, "251 " + FILE + " " + MD5.toUpperCase(Locale.ROOT)), FILE))
                .hasValue(MD5);
        assertThat(command.read(new Reply(504, "504 " + MD5), FILE)).isEmpty();
    }

    @Test
    void quotesNamesAndPadsCrcs() {
        ChecksumCommand command =
                ChecksumCommand.among(Map.of("XCRC", "", "XMD5", "")).orElseThrow();

        assertThat(command.commandFor("/a 1")).isEqualTo("XCRC \"/a 1\"");
        assertThat(command.read(new Reply(250, "250 ABC"), "/a 1")).hasValue("00000abc");
    }
}
