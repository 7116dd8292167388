package dev.bobbin.tasks.text.read;

import static dev.bobbin.tasks.text.read.Samples.encode;
import static dev.bobbin.tasks.text.read.Samples.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tasks.wordcount.DirectCount;
import dev.bobbin.tasks.wordcount.ReferenceCount;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class UnreadableInputTest {
    @TempDir
    Path folder;

    @Test
    void binaryFilesFailByName() throws IOException {
        List<byte[]> files = new ArrayList<>(List.of(
                new byte[100],
                new byte[100_000],
                HexFormat.of().parseHex("00010203fffe8081"),
                encode("%PDF-1.7\n1 0 obj", "UTF-8"),
                Packing.of("[Content_Types].xml", "<Types/>").as("zip"),
                HexFormat.of().parseHex("377abcaf271c0004")));
        try (InputStream compiled = getClass().getResourceAsStream("UnreadableInputTest.class")) {
            files.add(compiled.readAllBytes());
        }
        Random random = new Random(1);
        for (int size = 256; size < 100_000; size += size / 4) {
            files.add(new byte[size]);
            random.nextBytes(files.get(files.size() - 1));
        }
        for (byte[] file : files) {
            assertThatThrownBy(() -> DirectCount.of(folder, "photo.dat", file).run(), "%d bytes", file.length)
                    .isInstanceOf(TaskException.class)
                    .hasMessageMatching("photo.dat is .*, not text.*");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "CHINESE, GBK, UTF-8",
        "CHINESE, UTF-8, GBK",
        "CHINESE, UTF-8, ISO-8859-1",
        "CHINESE, GBK, ISO-8859-1",
        "CHINESE, GBK, US-ASCII",
        "JAPANESE, Shift_JIS, EUC-JP",
        "FRENCH, windows-1252, UTF-8",
        "GERMAN, UTF-16LE, UTF-8",
        "GERMAN, UTF-16LE, UTF-16BE",
        "GERMAN, UTF-16, windows-1252",
        "GERMAN, UTF-8, UTF-16",
        "RUSSIAN, windows-1251, windows-1252"
    })
    void aPlainlyWrongCharsetFailsByName(Samples sample, String actual, String declared) {
        assertThatThrownBy(() -> DirectCount.of(folder, "a.log", encode(sample.text + "\n", actual))
                        .declared(declared)
                        .run())
                .isInstanceOf(TaskException.class)
                .hasMessageStartingWith("a.log is not " + declared + " text")
                .hasMessageEndingWith("use auto.");
    }

    @ParameterizedTest
    @EnumSource
    void theRightCharsetIsNeverRefused(Samples sample) throws IOException {
        for (Charset charset : sample.charsets()) {
            DirectCount count = DirectCount.of(folder, "a.log", encode((sample.text + "\n").repeat(3), charset.name()));

            assertThat(count.declared(charset.name()).sections(64).run().counts())
                    .as(charset.name())
                    .isEqualTo(ReferenceCount.words((sample.text + "\n").repeat(3)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "IBM037, IBM037",
        "UTF-16, UTF-16",
        "UTF-16LE, UTF-16",
        "x-UTF-16LE-BOM, UTF-16",
        "UTF-32LE, UTF-32",
        "x-IBM1006, x-IBM1006"
    })
    void aDeclaredCharsetNeedNotBeOneThatIsDetected(String actual, String declared) throws IOException {
        DirectCount.Result result = DirectCount.of(folder, "a.log", encode("to be\nor not\nto be\n", actual))
                .declared(declared)
                .sections(4)
                .run();

        assertThat(result.counts()).isEqualTo(ReferenceCount.words("to be or not to be"));
        assertThat(result.report().lines()).isEqualTo(3);
    }

    @Test
    void aLittleDamageInADeclaredCharsetIsOnlyCounted() throws IOException {
        byte[] file = join(encode("user ", "UTF-8"), new byte[] {(byte) 0xE4, (byte) 0xB8}, encode(" left\n", "UTF-8"));

        assertThat(DirectCount.of(folder, "a.log", file)
                        .declared("UTF-8")
                        .run()
                        .report()
                        .malformedBytes())
                .isEqualTo(2);
    }
}
