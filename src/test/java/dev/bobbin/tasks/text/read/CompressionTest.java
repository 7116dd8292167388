package dev.bobbin.tasks.text.read;

import static dev.bobbin.tasks.text.read.Samples.encode;
import static dev.bobbin.tasks.text.read.Samples.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tasks.wordcount.DirectCount;
import dev.bobbin.tasks.wordcount.ReferenceCount;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.bzip2.CBZip2OutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each file is written by another implementation than the one that reads it, except bzip2. */
class CompressionTest {
    private static final String TEXT = new Random(3)
            .ints(5000, 0, 100_000)
            .mapToObj(n -> "第" + n + "行 中文 测试 " + Integer.toHexString(n * 7919) + " of the log file\r\n")
            .collect(Collectors.joining());
    private static final Map<String, Long> COUNTS = ReferenceCount.words(TEXT);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bz2", "zst", "sz", "snappy", "lz4", "deflate"})
    void aCompressedFileCountsAsThePlainOneDoes(String suffix) throws IOException {
        for (String charset : List.of("UTF-8", "GBK", "UTF-16")) {
            DirectCount.Result result = DirectCount.of(folder, "log." + suffix, compress(suffix, encode(TEXT, charset)))
                    .sections(20_000)
                    .run();

            assertThat(result.counts()).isEqualTo(COUNTS);
            assertThat(result.report().lines()).isEqualTo(5000);
        }
        assertThat(DirectCount.of(folder, "empty." + suffix, compress(suffix, new byte[0]))
                        .run()
                        .counts())
                .isEmpty();
        assertThat(DirectCount.of(folder, "nothing." + suffix, new byte[0])
                        .run()
                        .counts())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bz2", "zst", "sz", "snappy"})
    void membersThatWereJoinedAreAllRead(String suffix) throws IOException {
        byte[] plain = encode(TEXT, "UTF-8");
        byte[] file = join(
                compress(suffix, Arrays.copyOf(plain, 100_001)),
                compress(suffix, new byte[0]),
                compress(suffix, Arrays.copyOfRange(plain, 100_001, plain.length)));

        assertThat(DirectCount.of(folder, "log." + suffix, file).run().counts()).isEqualTo(COUNTS);
    }

    @Test
    void bzip2CountsTheSameAtEverySectionSize() throws IOException {
        String text = TEXT.substring(0, 400);
        byte[] plain = encode(text, "UTF-8");
        List<byte[]> streams = new ArrayList<>();
        for (int at = 0; at < plain.length; at += 100) {
            streams.add(compress("bz2", Arrays.copyOfRange(plain, at, Math.min(at + 100, plain.length))));
        }
        DirectCount small = DirectCount.of(folder, "streams.bz2", join(streams.toArray(byte[][]::new)));
        for (int size : List.of(4, 52, 100, 128, 400)) {
            assertThat(small.sections(size).run().counts()).isEqualTo(ReferenceCount.words(text));
        }
        DirectCount blocks = DirectCount.of(folder, "blocks.bz2", compress("bz2", encode(TEXT, "UTF-8")));
        for (int size : List.of(3000, 11_112, 30_000)) {
            assertThat(blocks.sections(size).run().counts()).isEqualTo(COUNTS);
        }
    }

    @Test
    void zstdFramesThatHoldNoTextAreSkipped() throws IOException {
        byte[] skippable = HexFormat.of().parseHex("502a4d180400000001020304");
        byte[] frame = compress("zst", encode("a b\n", "UTF-8"));

        assertThat(DirectCount.of(folder, "log.zst", join(skippable, frame, skippable, frame, skippable))
                        .run()
                        .counts())
                .isEqualTo(Map.of("a", 2L, "b", 2L));
    }

    @Test
    void theContentDecidesAndNotTheName() throws IOException {
        assertThat(DirectCount.of(folder, "log.1", compress("gz", encode(TEXT, "UTF-8")))
                        .sections(10_000)
                        .run()
                        .counts())
                .isEqualTo(COUNTS);
        assertThat(DirectCount.of(folder, "log.gz", encode(TEXT, "UTF-8")).run().counts())
                .isEqualTo(COUNTS);
    }

    @Test
    void zerosAfterGzipAreIgnored() throws IOException {
        assertThat(DirectCount.of(folder, "log.gz", join(compress("gz", encode(TEXT, "UTF-8")), new byte[700]))
                        .run()
                        .counts())
                .isEqualTo(COUNTS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bz2", "zst", "sz", "snappy", "deflate"})
    void aFileThatIsCutShortNeverGivesAPartialCount(String suffix) throws IOException {
        byte[] whole = compress(suffix, encode(TEXT, "UTF-8"));
        List<byte[]> cut = new ArrayList<>(List.of(
                Arrays.copyOf(whole, 30),
                Arrays.copyOf(whole, whole.length / 2),
                Arrays.copyOf(whole, whole.length - 5)));
        if (suffix.equals("gz") || suffix.equals("zst")) {
            cut.add(join(whole, Arrays.copyOf(whole, 3)));
        }
        for (byte[] file : cut) {
            assertThatThrownBy(
                            () -> DirectCount.of(folder, "log." + suffix, file)
                                    .sections(20_000)
                                    .run(),
                            "%d of %d bytes",
                            file.length,
                            whole.length)
                    .isInstanceOf(TaskException.class)
                    .hasMessageStartingWith("log." + suffix + " cannot be read as");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bz2", "zst"})
    void aDamagedLaterMemberIsNotPassedOver(String suffix) throws IOException {
        byte[] whole = compress(suffix, encode(TEXT, "UTF-8"));
        byte[] damaged = whole.clone();
        Arrays.fill(damaged, 1, 8, (byte) 'x');

        assertThatThrownBy(() -> DirectCount.of(folder, "log." + suffix, join(whole, damaged))
                        .run())
                .isInstanceOf(TaskException.class);
    }

    private static byte[] compress(String suffix, byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (suffix.equals("bz2")) {
            bytes.writeBytes(encode("BZ", "UTF-8"));
        }
        try (OutputStream out =
                switch (suffix) {
                    case "gz" -> new GZIPOutputStream(bytes);
                    case "bz2" -> new CBZip2OutputStream(bytes, 1);
                    case "zst" -> new com.github.luben.zstd.ZstdOutputStream(bytes).setChecksum(true);
                    case "sz" -> new org.xerial.snappy.SnappyFramedOutputStream(bytes);
                    default ->
                        new CompressionCodecFactory(new Configuration())
                                .getCodec(new org.apache.hadoop.fs.Path("a." + suffix))
                                .createOutputStream(bytes);
                }) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }
}
