package dev.bobbin.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Made-up text whose word frequencies fall off as a real language's do. The same calls give the same text. */
final class GeneratedText {
    private static final int VOCABULARY = 600_000;
    private static final String LETTERS = "eeeeetttaaaooiinnsshhrrdlcumwfgypbvk";
    private static final List<String> ENDINGS = List.of(",", ".", ";", "'s", "", "", "", "", "", "", "", "");

    private final byte[][] words = new byte[VOCABULARY][];
    private final Random random = new Random(1);

    private GeneratedText(Charset charset, java.util.function.IntFunction<String> word) {
        Arrays.setAll(words, rank -> word.apply(rank).getBytes(charset));
    }

    /** One word in fifty is a clause of Chinese. */
    static GeneratedText mixed() {
        Random random = new Random(2);
        return new GeneratedText(UTF_8, rank -> (rank % 50 == 49 ? clause(random) : latin(random, rank)) + " ");
    }

    static GeneratedText chinese(Charset charset) {
        Random random = new Random(2);
        return new GeneratedText(charset, rank -> clause(random));
    }

    /** Closes the stream. */
    void write(OutputStream target, long lines) throws IOException {
        try (OutputStream out = new BufferedOutputStream(target, 1 << 16)) {
            for (long line = 0; line < lines; line++) {
                out.write(nextLine());
            }
        }
    }

    /** How many lines make about so many bytes. */
    long linesIn(long bytes) {
        return bytes
                * 10_000
                / IntStream.range(0, 10_000).map(line -> nextLine().length).sum();
    }

    private byte[] nextLine() {
        java.io.ByteArrayOutputStream line = new java.io.ByteArrayOutputStream(128);
        for (int left = 3 + random.nextInt(12); left > 0; left--) {
            line.writeBytes(words[zipf(random, VOCABULARY)]);
        }
        line.write('\n');
        return line.toByteArray();
    }

    private static int zipf(Random random, int size) {
        return (int) Math.exp(random.nextDouble() * Math.log(size)) - 1;
    }

    private static String latin(Random random, int rank) {
        StringBuilder word = new StringBuilder();
        for (int left = 2 + random.nextInt(2 + (int) Math.log1p(rank)); left > 0; left--) {
            word.append(LETTERS.charAt(random.nextInt(LETTERS.length())));
        }
        return word + ENDINGS.get(random.nextInt(ENDINGS.size()));
    }

    /** From the 3,755 everyday characters of GB 2312. */
    private static String clause(Random random) {
        byte[] bytes = new byte[2 * (2 + random.nextInt(7))];
        for (int at = 0; at < bytes.length; at += 2) {
            int index = zipf(random, 3755) * 1009 % 3755;
            bytes[at] = (byte) (0xB0 + index / 94);
            bytes[at + 1] = (byte) (0xA1 + index % 94);
        }
        return new String(bytes, Charset.forName("GB2312")) + (random.nextInt(4) == 0 ? "。" : "，");
    }
}
