package dev.bobbin.tasks.text.read;

import static dev.bobbin.tasks.text.read.Packing.compress;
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
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each file is written by another implementation than the one that reads it, except bzip2 and xz. */
class CompressionTest {
    private static final String TEXT = new Random(3)
            .ints(5000, 0, 100_000)
            .mapToObj(n -> "第" + n + "行 中文 测试 " + Integer.toHexString(n * 7919) + " of the log file\r\n")
            .collect(Collectors.joining());
    private static final Map<String, Long> COUNTS = ReferenceCount.words(TEXT);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bz2", "xz", "zst", "tool.lz4", "sz", "snappy", "lz4", "deflate"})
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
    @ValueSource(strings = {"gz", "bz2", "xz", "zst", "tool.lz4", "sz", "snappy"})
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
    void lz4FramesOfEveryKindMayFollowEachOther() throws IOException {
        byte[] independent = compress("tool.lz4", encode("a b\n", "UTF-8"));
        byte[] skippable = HexFormat.of().parseHex("502a4d180400000001020304");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new FramedLZ4CompressorOutputStream(
                bytes,
                new FramedLZ4CompressorOutputStream.Parameters(
                        FramedLZ4CompressorOutputStream.BlockSize.K64, true, false, true))) {
            out.write(encode("a b\n", "UTF-8"));
        }
        byte[] dependent = bytes.toByteArray();

        for (byte[] file : List.of(
                join(independent, dependent),
                join(dependent, independent),
                join(independent, skippable, independent))) {
            assertThat(DirectCount.of(folder, "log.lz4", file).run().counts()).isEqualTo(Map.of("a", 2L, "b", 2L));
        }
        assertThat(DirectCount.of(folder, "log.lz4", join(independent, skippable))
                        .run()
                        .counts())
                .isEqualTo(Map.of("a", 1L, "b", 1L));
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
    @ValueSource(strings = {"gz", "bz2", "xz", "zst", "tool.lz4", "sz", "snappy", "deflate"})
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
    @ValueSource(strings = {"gz", "bz2", "xz", "zst", "tool.lz4"})
    void aDamagedLaterMemberIsNotPassedOver(String suffix) throws IOException {
        byte[] whole = compress(suffix, encode(TEXT, "UTF-8"));
        byte[] damaged = whole.clone();
        Arrays.fill(damaged, 1, 8, (byte) 'x');

        assertThatThrownBy(() -> DirectCount.of(folder, "log." + suffix, join(whole, damaged))
                        .run())
                .isInstanceOf(TaskException.class);
    }

    /** Streamed, as from a pipe, so that the frame gives a window and no size. */
    @ParameterizedTest
    @ValueSource(ints = {10, 21, 24, 27, 30})
    void zstdIsReadWithAnyWindowThatTheTextNeeds(int windowLog) throws IOException {
        String distinct =
                new Random(5).longs(250_000).mapToObj(Long::toHexString).collect(Collectors.joining("\n", "", "\n"));
        String text = distinct + "filler\n".repeat(1_200_000) + distinct;
        DirectCount count = DirectCount.of(folder, "log.zst", zstd(windowLog, encode(text, "UTF-8")));
        Map<String, Long> counts = count.run().counts();
        assertThat(counts.remove("filler")).isEqualTo(1_200_000);
        assertThat(counts.size()).isEqualTo(250_000);
        assertThat(Set.copyOf(counts.values())).containsExactly(2L);
    }

    @Test
    void aWindowOverTheLimitIsRefusedWithBothSizes() throws IOException {
        byte[] text = encode("word\n".repeat(5_000_000), "UTF-8");
        assertThatThrownBy(() -> DirectCount.of(folder, "log.zst", zstd(27, text))
                        .windowMb(20)
                        .run())
                .hasMessageStartingWith(
                        "log.zst cannot be read as zstd: its window takes 136 MiB, and the limit is 20 MiB");
        assertThatThrownBy(() -> DirectCount.of(folder, "log.xz", compress("xz", encode(TEXT, "UTF-8")))
                        .windowMb(0)
                        .run())
                .hasMessageStartingWith("log.xz cannot be read as xz: its window takes");
    }

    private static byte[] zstd(int windowLog, byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new com.github.luben.zstd.ZstdOutputStream(bytes, 1)
                .setLong(Math.min(windowLog, 27))
                .setChecksum(true)) {
            out.write(plain);
        }
        byte[] file = bytes.toByteArray();
        // A larger window than the text needs is valid, and writing with one would take a gigabyte.
        file[5] = (byte) ((windowLog - 10) << 3);
        return file;
    }
}
