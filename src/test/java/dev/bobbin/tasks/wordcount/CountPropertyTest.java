package dev.bobbin.tasks.wordcount;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.text.read.Packing;
import dev.bobbin.tasks.text.read.Samples;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CountPropertyTest {
    private static final int[] AWKWARD = "aAzZ09@[`{_ \t\n\r\f\013éÉßİΣς²\u00a0\u0301\u2003一上，。\ufeff\ufffd𠀀😀𐐀"
            .codePoints()
            .toArray();

    @TempDir
    Path folder;

    @Test
    void anyUnicodeTextIsCountedAsTheReferenceCountsIt() throws IOException {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            String text = "x" + awkwardText(random, seed % 20 == 0 ? 300_000 : random.nextInt(2000));
            Charset charset = pick(random, Samples.HINDI.charsets());
            byte[] bytes = (random.nextBoolean() ? "\ufeff" + text : "start\n" + text).getBytes(charset);
            DirectCount count = DirectCount.of(folder, "text", bytes).declared(charset.name());
            check(count, new String(bytes, charset).replaceFirst("^\ufeff", ""), bytes.length, random, seed);
        }
    }

    @Test
    void textInAnyDetectedCharsetIsCountedAsTheReferenceCountsIt() throws IOException {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            Samples sample = pick(random, List.of(Samples.values()));
            Charset charset = pick(random, sample.charsets());
            StringBuilder text = new StringBuilder();
            for (int line = seed % 20 == 0 ? 5000 : random.nextInt(40); line >= 0; line--) {
                text.append(random.nextInt(3) == 0 ? "INFO job " + random.nextInt(500) : sample.text);
                text.append(seed % 40 == 0 ? " " : pick(random, List.of("\n", "\r\n", "\r", " ", "\n\n")));
            }
            byte[] bytes = text.toString().getBytes(charset);
            check(DirectCount.of(folder, "text", bytes), text.toString(), bytes.length, random, seed);
        }
    }

    @Test
    void escapesAccentsJoinersAndThaiAreCountedAsTheReferenceCountsThem() throws IOException {
        List<String> pieces = List.of(
                "a",
                "E",
                "m",
                "7",
                "don't",
                "3.14",
                "_",
                " ",
                " ",
                "\n",
                "\r\n",
                ";",
                "[",
                "]",
                "\\",
                "\007",
                "\033",
                "\033[",
                "\033[31m",
                "\033[K",
                "\033[2J",
                "\033(B",
                "\033]0;t",
                "\033\\",
                "é",
                "É",
                "\u0301",
                "\u0323",
                "=\u0338",
                "\u1112",
                "\u1161",
                "\u11ab",
                "\u212b",
                "\u00ad",
                "\u200c",
                "\u200d",
                "\ufe0f",
                "❤",
                "می",
                "हिन्दी",
                "อากาศ",
                "ดีมาก",
                "東京",
                "です",
                "。",
                "𐐀");
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            List<String> some = Stream.generate(() -> pick(random, pieces))
                    .limit(3 + random.nextInt(20))
                    .toList();
            StringBuilder text = new StringBuilder();
            for (int piece = seed % 30 == 0 ? 40_000 : random.nextInt(600); piece > 0; piece--) {
                // Mostly plain text in some, so that the scanner changes between its two ways.
                text.append(
                        piece % 100 == 0
                                ? "\n"
                                : seed % 2 == 0 && random.nextInt(300) > 0 ? "plain " : pick(random, some));
            }
            byte[] bytes = ("\ufeff" + text).getBytes(UTF_8);
            DirectCount count = DirectCount.of(folder, "text", bytes).declared("UTF-8");
            check(
                    count.tokenizer(seed % 3 == 1 ? Tokenizer.UNICODE : Tokenizer.WORDS),
                    text.toString(),
                    bytes.length,
                    random,
                    seed);
        }
    }

    @Test
    void anyNestOfArchivesIsCountedAsItsTextsAre() throws IOException {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            List<String> texts = new ArrayList<>();
            byte[] archive = archive(random, 3, texts);
            DirectCount.Result result = DirectCount.of(folder, "drop", archive)
                    .sections(4L * (1 + archive.length / 40 + random.nextInt(1 + archive.length / 3)))
                    .run();
            assertThat(result.counts()).as("seed %d", seed).isEqualTo(ReferenceCount.words(String.join("\n", texts)));
            assertThat(result.names())
                    .as("seed %d", seed)
                    .doesNotHaveDuplicates()
                    .hasSameSizeAs(texts);
        }
    }

    private static byte[] archive(Random random, int depth, List<String> texts) throws IOException {
        Packing members = new Packing();
        for (int member = random.nextInt(5); member >= 0; member--) {
            byte[] content;
            if (depth > 1 && random.nextInt(4) == 0) {
                content = archive(random, depth - 1, texts);
            } else {
                Samples sample = pick(random, List.of(Samples.values()));
                texts.add((sample.text + "\n").repeat(random.nextInt(10) == 0 ? 2000 : 2) + "last" + member);
                content = texts.get(texts.size() - 1).getBytes(pick(random, sample.charsets()));
            }
            members.and(
                    pick(random, List.of("", "./", "日志/", "long/".repeat(30))) + member,
                    random.nextInt(3) == 0
                            ? Packing.compress(pick(random, List.of("gz", "bz2", "xz", "zst", "tool.lz4")), content)
                            : content);
        }
        return members.as(pick(random, List.of("zip", "zip", "zip", "tar", "tar.gz", "tar.bz2", "tar.xz", "tar.zst")));
    }

    @Test
    void aVocabularyFarLargerThanTheTableIsCountedAndSorted() throws IOException {
        Random random = new Random(7);
        List<String> prefixes =
                List.of("", "a", "abcdefg", "abcdefghijklmn", "https://example.org/a/b?c=", "é", "x".repeat(400));
        String text = Stream.generate(
                        () -> pick(random, prefixes) + random.nextInt(60_000) + "\0".repeat(random.nextInt(20) / 18))
                .limit(300_000)
                .collect(Collectors.joining(" "));

        DirectCount.Result result = DirectCount.of(folder, "text", text.getBytes(UTF_8))
                .tokenizer(Tokenizer.WHITESPACE)
                .tableBytes(0)
                .run();

        assertThat(List.copyOf(result.counts().entrySet()))
                .isEqualTo(List.copyOf(
                        ReferenceCount.of(text, Tokenizer.WHITESPACE, false, 0).entrySet()));
    }

    /** Few letters make long shared prefixes, and words that are the beginnings of others. */
    @Test
    void wordsThatDifferInOneByteAreKeptApartAndSorted() throws IOException {
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            String stem = "x".repeat(1 + random.nextInt(70));
            List<String> letters = List.of("x", "\0", "y", "é", "~").subList(0, 2 + random.nextInt(4));
            StringBuilder text = new StringBuilder("start ".repeat(3000));
            for (int left = random.nextInt(30_000); left > 0; left--) {
                StringBuilder word = new StringBuilder(stem.substring(random.nextInt(Math.min(5, stem.length()))));
                for (int change = random.nextInt(4); change > 0; change--) {
                    word.insert(random.nextInt(word.length() + 1), pick(random, letters));
                }
                text.append(word).append(' ');
            }

            DirectCount.Result result = DirectCount.of(
                            folder, "text", text.toString().getBytes(UTF_8))
                    .declared("UTF-8")
                    .tokenizer(Tokenizer.WHITESPACE)
                    .run();

            assertThat(List.copyOf(result.counts().entrySet()))
                    .as("seed %d", seed)
                    .isEqualTo(List.copyOf(ReferenceCount.of(text.toString(), Tokenizer.WHITESPACE, false, 0)
                            .entrySet()));
        }
    }

    @Test
    void wordsLongerThanEveryBufferAreKeptWholeOrSkippedOnce() throws IOException {
        String word = "长é𠀀a".repeat(200_000);
        DirectCount count = DirectCount.of(
                        folder, "text", ("a " + word + " b " + word + "\n" + word + "c").getBytes(UTF_8))
                .tableBytes(0);

        assertThat(count.run()).satisfies(result -> {
            assertThat(result.counts()).isEqualTo(Map.of("a", 1L, "b", 1L));
            assertThat(result.skipped()).isEqualTo(3);
        });
        assertThat(count.tokenizer(Tokenizer.WHITESPACE)
                        .run()
                        .counts()
                        .equals(Map.of("a", 1L, "b", 1L, word, 2L, word + "c", 1L)))
                .isTrue();
    }

    /** No array could hold this line. The file is mostly holes, which read as zeros and separate words. */
    @Test
    void aLineOfMoreThanTwoGigabytesIsCounted() throws IOException {
        Path file = folder.resolve("line");
        int pieces = 2100;
        try (FileChannel out = FileChannel.open(file, CREATE_NEW, WRITE, SPARSE)) {
            for (long piece = 0; piece < pieces; piece++) {
                out.write(UTF_8.encode("word 中文 ".repeat(2000)), piece << 20);
            }
        }

        DirectCount.Result result = new DirectCount(file).sections(2050L << 20).run();

        assertThat(result.counts()).isEqualTo(Map.of("word", 2000L * pieces, "中文", 2000L * pieces));
        assertThat(result.report().lines()).isOne();
    }

    private static void check(DirectCount count, String text, int size, Random random, int seed) throws IOException {
        count.tokenizer(random.nextInt(3) == 0 ? Tokenizer.WHITESPACE : count.spec.tokenizer)
                .sections(4L * (1 + size / 160 + random.nextInt(1 + size / 3)));
        count.spec.lowercase = random.nextBoolean();
        count.spec.maxWordLength = 1 + random.nextInt(60);

        DirectCount.Result result = count.run();

        assertThat(List.copyOf(result.counts().entrySet()))
                .as("seed %d, read as %s", seed, result.report().charset())
                .isEqualTo(List.copyOf(
                        ReferenceCount.of(text, count.spec.tokenizer, count.spec.lowercase, count.spec.maxWordLength)
                                .entrySet()));
        assertThat(result.report().lines())
                .as("seed %d", seed)
                .isEqualTo(text.lines().count());
        assertThat(result.report().malformedBytes()).as("seed %d", seed).isZero();
    }

    private static String awkwardText(Random random, int length) {
        int[] alphabet = random.ints(2 + random.nextInt(30), 0, AWKWARD.length)
                .map(index -> AWKWARD[index])
                .toArray();
        StringBuilder text = new StringBuilder();
        while (text.length() < length) {
            text.append(Character.toString(alphabet[random.nextInt(alphabet.length)])
                    .repeat(random.nextInt(10) == 0 ? random.nextInt(70) : 1));
        }
        return text.toString();
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
