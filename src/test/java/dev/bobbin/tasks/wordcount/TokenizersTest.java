package dev.bobbin.tasks.wordcount;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.read.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenizersTest {
    @TempDir
    Path folder;

    /** A caret stands for the escape character. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            café cafe\u0301                                  | café café
            \u1112\u1161\u11ab 한 \u212b a\u0323\u0302 a\u0302\u0323 | 한 한 Å ậ ậ
            x =\u0338 y                                      | x y
            ^[31mERROR ^[0m ERROR                            | ERROR ERROR
            ER^[01;31m^[KRO^[m^[KR ^[38;5;196mred^(B^[m      | ERROR red
            one^[2Jtwo^[?25lthree^7four                      | one two three four
            ^]8;;https://a.example/b^\\link^]8;;^\\ ^]0;title\007a | link a
            a^b ^]no end                                     | a b no end
            می\u200cخواهم \u200cمی\u200c                     | می\u200cخواهم می
            ශ්\u200dරී 👩\u200d💻                             | ශ්\u200dරී
            hy\u00adphen hyphen \u00ad                       | hyphen hyphen
            \u200fשלום\u200e, \u2068Bob\u2069 \u202aBob\u202c | שלום Bob Bob
            ⚠\ufe0fWarning Warning                           | Warning Warning
            วันนี้อากาศดีมาก                                   | วัน นี้ อากาศ ดี มาก
            """)
    void wordsAreCountedAsPeopleSeeThem(String text, String words) throws IOException {
        for (Tokenizer tokenizer : List.of(Tokenizer.WORDS, Tokenizer.CHINESE, Tokenizer.UNICODE)) {
            // ICU's dictionary has a few longer words of Thai.
            if (tokenizer != Tokenizer.UNICODE || !text.startsWith("วัน")) {
                assertThat(count(text.replace('^', '\033'), tokenizer).run().counts())
                        .as("%s", tokenizer)
                        .isEqualTo(tally(words));
            }
        }
    }

    @Test
    void whitespaceChangesNoByte() throws IOException {
        String text = "café cafe\u0301 \033[31mERROR \033[0m hy\u00adphen \u200c วันนี้อากาศดีมาก";
        assertThat(count(text, Tokenizer.WHITESPACE).run().counts()).isEqualTo(tally(text));
    }

    @Test
    void aThaiSentenceIsNotTooLongAndNorIsADecomposedWord() throws IOException {
        DirectCount count = count(
                "อากาศดีมาก".repeat(10_000) + " " + "e\u0301\u00ad".repeat(50) + " " + "e\u0301".repeat(51),
                Tokenizer.WORDS);
        DirectCount.Result result = count.run();
        assertThat(result.counts()).containsEntry("é".repeat(50), 1L);
        assertThat(result.counts().get("อากาศ")).isBetween(9_900L, 10_000L);
        assertThat(result.skipped()).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "Don't," she said: it's 3.14, or 1,000.    | Don't she said it's 3.14 or 1,000
            snake_case e-mail www.example.org ... ___  | snake_case e mail www.example.org
            私は東京の大学で勉強します。                  | 私 は 東京 の 大学 で 勉強 し ます
            ຂ້ອຍຮັກເຈົ້າ                                  | ຂ້ອຍ ຮັກ ເຈົ້າ
            ខ្ញុំស្រលាញ់អ្នក                                | ខ្ញុំ ស្រលាញ់ អ្នក
            คนกินข้าว                                    | คน กิน ข้าว
            """)
    void unicodeFollowsTheStandardAndItsDictionaries(String text, String words) throws IOException {
        assertThat(count(text, Tokenizer.UNICODE).run().counts()).isEqualTo(tally(words));
    }

    @Test
    void unicodeCutsAPhraseOfAnyLength() throws IOException {
        DirectCount.Result result = count("don't…".repeat(50_000) + "x".repeat(200_000) + "…end", Tokenizer.UNICODE)
                .run();
        assertThat(result.counts()).isEqualTo(Map.of("don't", 50_000L, "end", 1L));
        assertThat(result.skipped()).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            贾宝玉和林黛玉说话，宋江见了王小明。 | 贾宝玉 和 林黛玉 说话 宋江 见 了 王小明
            欧阳文静是我们的老师                | 欧阳文静 是 我们 的 老师
            莫斯克维奇访问了北京                | 莫斯克维奇 访问 了 北京
            服务器和浏览器的客户端              | 服务器 和 浏览器 的 客户端
            我們喜歡學習中文                    | 我們 喜歡 學習 中文
            一共三百五十六人                    | 一共 三百五十六 人
            研究生命的起源                      | 研究 生命 的 起源
            """)
    void chineseKeepsNamesAndNumbersWhole(String text, String words) throws IOException {
        assertThat(count(text, Tokenizer.CHINESE).run().counts()).isEqualTo(tally(words));
    }

    @Test
    void aUsersWordsAreKeptWholeLongestFirst() throws IOException {
        DirectCount count = count("我们的云原生平台用AI芯片，云原生和OpenAI芯片", Tokenizer.CHINESE);
        count.spec.lowercase = true;
        count.spec.userWords = List.of("云原生", "云原生平台", "AI芯片");
        assertThat(count.run().counts()).isEqualTo(tally("我们 的 云原生平台 用 ai芯片 云原生 和 openai 芯片"));
    }

    @Test
    void dictionariesLoseAndInventNoCharacter() throws IOException {
        Random random = new Random(1);
        int[] alphabet = (Samples.CHINESE.text + Samples.TRADITIONAL.text + Samples.THAI.text + "王李欧阳第一二〇斯尔𠀀a1")
                .codePoints()
                .filter(Character::isLetterOrDigit)
                .toArray();
        for (int round = 0; round < 40; round++) {
            int from = random.nextInt(alphabet.length);
            String text = random.ints(
                            random.nextInt(6000), from, Math.min(alphabet.length, from + 1 + random.nextInt(60)))
                    .mapToObj(index -> Character.toString(alphabet[index]))
                    .collect(Collectors.joining());
            DirectCount count = count(text, Tokenizer.CHINESE);
            count.spec.maxWordLength = 10_000;
            count.spec.userWords = round % 2 == 0 ? List.of() : List.of("天天", "好我", "a王");
            StringBuilder counted = new StringBuilder();
            count.run().counts().forEach((word, times) -> counted.append(word.repeat(times.intValue())));
            assertThat(counted.codePoints().sorted().toArray())
                    .as("round %d", round)
                    .isEqualTo(text.codePoints().sorted().toArray());
        }
    }

    private DirectCount count(String text, Tokenizer tokenizer) throws IOException {
        return DirectCount.of(folder, "text", text.getBytes(UTF_8)).tokenizer(tokenizer);
    }

    private static Map<String, Long> tally(String words) {
        return ReferenceCount.of(words, Tokenizer.WHITESPACE, false, 0);
    }
}
