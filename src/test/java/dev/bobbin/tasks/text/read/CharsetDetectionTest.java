package dev.bobbin.tasks.text.read;

import static dev.bobbin.tasks.text.read.Samples.encode;
import static dev.bobbin.tasks.text.read.Samples.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.wordcount.DirectCount;
import dev.bobbin.tasks.wordcount.DirectCount.Result;
import dev.bobbin.tasks.wordcount.ReferenceCount;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CharsetDetectionTest {
    private static final byte[] ASCII_LOG =
            "2024-05-20 INFO started\n".repeat(90_000).getBytes(UTF_8);

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void aSentenceOrTwoIsEnoughInEveryCharset(Samples sample) throws IOException {
        for (Charset charset : sample.charsets()) {
            Result result = count(encode(sample.text + "\n", charset.name()))
                    .tokenizer(Tokenizer.WHITESPACE)
                    .run();

            assertThat(result.counts())
                    .as(charset.name())
                    .isEqualTo(ReferenceCount.of(sample.text, Tokenizer.WHITESPACE, false, 0));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            中文 测试 | GBK
            错误 | GBK
            联通 | GBK
            𠀀字 and 𠮷野家 的 ß | GB18030
            ソフト 表示 能力 ポート | Shift_JIS
            髙橋さんと山﨑さんの①番目の資料 | windows-31j
            ﾔﾏﾀﾞ ﾀﾛｳ ﾄｳｷｮｳﾄ ｼﾌﾞﾔｸ | windows-31j
            許功蓋 功能 正常 | Big5
            똠방각하 햏자 안녕하세요 여러분 | x-windows-949
            안녕하세요 여러분 | ISO-2022-KR
            25°C 30°F outside | windows-1252
            temp=21°C | windows-1252
            café | windows-1252
            it’s “fine” | windows-1252
            Müller José Søren François Åsa | windows-1252
            привет | windows-1251
            привет | KOI8-R
            café | UTF-8
            é | UTF-8
            да | UTF-8
            25°C | UTF-8
            5 µs | UTF-8
            λ = 3 | UTF-8
            中 | UTF-8
            ok 😀 | UTF-8
            բարեւ | UTF-8
            hello world | UTF-16LE
            a | UTF-16BE
            中文测试 | UTF-16LE
            hello | UTF-32LE
            """)
    void aFilesOnlyLineIsReadRight(String line, String charset) throws IOException {
        for (String ending : List.of("\n", "\r\n")) {
            Result result = count(encode(line + ending, charset))
                    .tokenizer(Tokenizer.WHITESPACE)
                    .run();

            assertThat(result.counts()).isEqualTo(ReferenceCount.of(line, Tokenizer.WHITESPACE, false, 0));
            assertThat(result.report().malformedBytes()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE", "GB18030"})
    void aByteOrderMarkIsNoPartOfTheFirstWord(String charset) throws IOException {
        Result result = count(encode("\uFEFFa a", charset))
                .tokenizer(Tokenizer.WHITESPACE)
                .run();

        assertThat(result.counts()).isEqualTo(Map.of("a", 2L));
        assertThat(result.report().charset()).isEqualTo(charset);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\uFEFF", ""})
    void aLineFeedByteInsideAWideCharacterEndsNoLine(String mark) throws IOException {
        DirectCount count = count(encode(mark + "上 上海\n一上一\n上\n".repeat(3), "UTF-16LE"));
        for (int size = 4; size <= 80; size += 4) {
            Result result = count.sections(size).run();

            assertThat(result.counts()).isEqualTo(Map.of("上", 6L, "上海", 3L, "一上一", 3L));
            assertThat(result.report().lines()).isEqualTo(9);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"GB18030", "UTF-8", "ISO-2022-JP-2"})
    void aTailAfterMegabytesOfAsciiIsReadRight(String charset) throws IOException {
        DirectCount count = count(join(ASCII_LOG, encode("中文 日本", charset)));
        for (int size : List.of(100_000, 1 << 30)) {
            Result result = count.sections(size).run();

            assertThat(result.counts())
                    .containsEntry("中文", 1L)
                    .containsEntry("日本", 1L)
                    .containsEntry("started", 90_000L)
                    .hasSize(7);
            assertThat(result.report().charset()).isEqualTo(charset);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "中文 测试, 你好 世界, GBK",
        "用户 登录 失败, 成功, GBK",
        "café crème, naïve déjà, windows-1252",
        "привет мир, ошибка чтения, windows-1251"
    })
    void linesOfUtf8AndOfALegacyCharsetAreBothReadRight(String modern, String old, String charset) throws IOException {
        for (int run : List.of(1, 10_000)) {
            byte[] utf8 = encode((modern + "\n").repeat(run), "UTF-8");
            byte[] legacy = encode((old + "\n").repeat(run), charset);
            for (byte[] file : List.of(join(utf8, legacy, utf8, legacy), join(legacy, utf8, legacy, utf8))) {
                Result result = count(file).run();

                assertThat(result.counts()).isEqualTo(ReferenceCount.words((modern + " " + old + " ").repeat(2 * run)));
                assertThat(result.report().charset()).contains("UTF-8").contains("+");
            }
        }
    }

    @Test
    void gbkLinesThatAreValidUtf8ByChanceStayGbk() throws IOException {
        String text = "一\n谢谢\n学校\n系统\n" + "ascii\n".repeat(20) + "中文 测试\n一\n";
        for (int size : List.of(4, 32, 1000)) {
            Result result = count(encode(text, "GBK")).sections(size).run();

            assertThat(result.counts()).isEqualTo(ReferenceCount.words(text));
            assertThat(result.report().charset()).isEqualTo("GB18030");
        }
    }

    @Test
    void colourEscapesFieldSeparatorsAndHolesAreStillText() throws IOException {
        for (String text : List.of(
                "\033[31mERROR\033[0m\033(B disk full\n",
                "1\001ann\002bo\003x\n".repeat(50),
                "a.txt\0b.txt\0",
                "before\n" + "\0".repeat(5000) + "after\n",
                "\0".repeat(40_000) + "after rotation\n")) {
            Result result = count(text.getBytes(UTF_8)).run();

            assertThat(result.counts()).isEqualTo(ReferenceCount.words(text));
            assertThat(result.report().charset()).isEqualTo("US-ASCII");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'plain ', E4B8, ' log'",
        "'日志 正常\nuser ', E4B8, '\n结束'",
        "中文, E6B5, abc",
        "'naïve café\ncaf', C3, ''",
        "'中文 测试 ', FF, ' 完成'",
        "'ok ', F09F98, ''"
    })
    void aCutOffCharacterIsASeparatorAndIsCounted(String before, String damage, String after) throws IOException {
        Result result = count(join(before.getBytes(UTF_8), HexFormat.of().parseHex(damage), after.getBytes(UTF_8)))
                .run();

        assertThat(result.counts()).isEqualTo(ReferenceCount.words(before + " " + after));
        assertThat(result.report().malformedBytes()).isEqualTo(damage.length() / 2);
        assertThat(result.report().charset()).isEqualTo("UTF-8");
    }

    @Test
    void halfAGbkCharacterCostsNoOtherText() throws IOException {
        byte[] line = encode(Samples.CHINESE.text, "GBK");
        Result result = count(join(
                        line, new byte[] {(byte) 0xD6, '\n'}, line, new byte[] {(byte) 0xD6, ' ', 'a', (byte) 0xD6}))
                .run();

        assertThat(result.counts()).isEqualTo(ReferenceCount.words(Samples.CHINESE.text.repeat(2) + " a"));
        assertThat(result.report().malformedBytes()).isEqualTo(3);
    }

    @Test
    void thePreferredCharsetWinsWhereTheEvidenceIsEven() throws IOException {
        DirectCount count = count(encode("中\n", "GBK"));
        count.spec.preferredCharsets = List.of("windows-1250");
        assertThat(count.run().counts()).as("the evidence is not even").containsOnlyKeys("中");

        DirectCount latin = count(encode("će\n", "windows-1250"));
        latin.spec.preferredCharsets = List.of("windows-1250", "windows-1252");
        assertThat(latin.run().counts()).containsOnlyKeys("će");
        latin.spec.preferredCharsets = List.of("windows-1252");
        assertThat(latin.run().counts()).containsOnlyKeys("æe");
    }

    private DirectCount count(byte[] content) throws IOException {
        return DirectCount.of(folder, "text", content);
    }
}
