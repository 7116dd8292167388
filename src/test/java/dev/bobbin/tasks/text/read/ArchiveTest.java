package dev.bobbin.tasks.text.read;

import static dev.bobbin.tasks.text.read.Packing.compress;
import static dev.bobbin.tasks.text.read.Samples.encode;
import static dev.bobbin.tasks.text.read.Samples.join;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bobbin.tasks.protocol.TaskException;
import dev.bobbin.tasks.wordcount.DirectCount;
import dev.bobbin.tasks.wordcount.ReferenceCount;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchiveTest {
    private static final byte[] IMAGE = HexFormat.of().parseHex("89504e470d0a1a0a0000000d");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"zip", "tar", "tar.gz", "tar.bz2", "tar.xz", "tar.zst", "tar.tool.lz4"})
    void eachMemberIsAFileWithItsOwnCharsetAndCompression(String format) throws IOException {
        byte[] russian = compress("gz", encode(Samples.RUSSIAN.text, "KOI8-R"));
        byte[] archive = Packing.of("./", "")
                .and("./数据/a.txt", encode(Samples.CHINESE.text, "GBK"))
                .and("Größe.log.gz", russian)
                .and("c.txt", encode("one", "UTF-16"))
                .and("d.txt", "two")
                .and("empty", "")
                .as(format);
        DirectCount.Result result =
                DirectCount.of(folder, "drop", archive).sections(100).run();
        assertThat(result.counts())
                .isEqualTo(ReferenceCount.words(Samples.CHINESE.text + Samples.RUSSIAN.text + " one two"));
        assertThat(result.findings().texts())
                .extracting(TextReport::name, TextReport::charset, TextReport::size)
                .containsExactly(
                        tuple("drop!/Größe.log.gz", "KOI8-R", (long) russian.length),
                        tuple("drop!/c.txt", "UTF-16BE", 8L),
                        tuple("drop!/d.txt", "US-ASCII", 3L),
                        tuple("drop!/empty", "US-ASCII", 0L),
                        tuple("drop!/数据/a.txt", "GB18030", 2L * Samples.CHINESE.text.length()));
        assertThat(result.findings().storedBytes()).isEqualTo(archive.length);
    }

    @ParameterizedTest
    @CsvSource({"GBK, 销售数据\\五月.txt, 销售数据/五月.txt", "IBM866, отчёты/январь.txt, отчёты/январь.txt"})
    void namesAreReadInTheCharsetOfTheMachineThatZippedThem(String charset, String written, String read)
            throws IOException {
        byte[] zip = Packing.of(written, "a").zip(Charset.forName(charset));
        assertThat(count("a.zip", zip).names()).containsExactly("a.zip!/" + read);
        assertThat(count("a.zip.gz", compress("gz", zip)).names()).containsExactly("a.zip.gz!/" + read);
    }

    @ParameterizedTest
    @ValueSource(strings = {"zip", "tar"})
    void clutterAndHiddenAndUnfinishedMembersAreSkippedUnlessIncluded(String format) throws IOException {
        Packing members =
                Packing.of("_day=1/a.txt", "a").and("_build/b.txt", "b").and("y._COPYING_", "cut");
        List.of("Thumbs.db", "x/desktop.ini", "__MACOSX/._a.txt", "._a.txt", ".DS_Store", ".git/index")
                .forEach(name -> members.and(name, IMAGE));
        DirectCount count = DirectCount.of(folder, "_drop.tmp", members.as(format));
        assertThat(count.run().counts()).containsOnlyKeys("a");
        assertThat(count.run().findings().unfinishedMembers()).containsExactly("_drop.tmp!/y._COPYING_");
        count.spec.include = List.of("_build", "*._COPYING_");
        count = copyOf(count, "drop." + format, members.as(format));
        assertThat(count.run().counts()).containsOnlyKeys("b", "cut");
    }

    @Test
    void globsTreatAnArchiveAsAFolder() throws IOException {
        byte[] inner = Packing.of("c.log", "c").and("d.txt", "d").as("tar.gz");
        DirectCount count = DirectCount.of(
                folder,
                "a.zip",
                Packing.of("old/a.log", "a")
                        .and("b.log", "b")
                        .and("logo.png", IMAGE)
                        .and("in.tgz", inner)
                        .as("zip"));
        count.spec.exclude = List.of("*.png", "a.zip/old");
        assertThat(count.run().counts()).containsOnlyKeys("b", "c", "d");
        count.spec.include = List.of("*.log");
        assertThat(count.run().names()).containsExactly("a.zip!/b.log", "a.zip!/in.tgz!/c.log");
        assertThat(copyOf(count, "text.zip", encode("not a zip", "UTF-8")).run().counts())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"zip", "tar.gz"})
    void everyUnreadableMemberIsNamed(String format) throws IOException {
        byte[] document = Packing.of("word/document.xml", "<w>a</w>")
                .and("[Content_Types].xml", "<Types/>")
                .as("zip");
        byte[] archive = Packing.of("1.png", IMAGE)
                .and("2.txt", "fine")
                .and("3.gz", Arrays.copyOf(compress("gz", encode("cut short", "UTF-8")), 15))
                .and("4.docx", document)
                .and("5.png", IMAGE)
                .as(format);
        assertThatThrownBy(() -> count("a", archive))
                .hasMessageStartingWith("4 files cannot be read")
                .hasMessageContainingAll(
                        "a!/1.png is an image",
                        "a!/3.gz cannot be read as gzip",
                        "a!/4.docx is an Office document",
                        "a!/5.png");
    }

    @Test
    void manyUnreadableFilesAreNamedWithoutTheirReasons() {
        Packing photos = new Packing();
        IntStream.range(100, 300).forEach(number -> photos.and("photos/" + number + ".png", IMAGE));
        assertThatThrownBy(() -> count("a.zip", photos.as("zip")))
                .hasMessageStartingWith("200 files cannot be read.\na.zip!/photos/100.png is an image")
                .hasMessageContaining("The others in a.zip!/photos/ are 101.png, 102.png")
                .hasMessageEndingWith("299.png.");
    }

    @Test
    void nestingHasALimit() throws IOException {
        byte[] file = encode("deep", "UTF-8");
        for (int layer = 1; layer <= 10; layer++) {
            file = layer % 3 == 0
                    ? compress("gz", file)
                    : Packing.of("in", file).as(layer % 3 == 1 ? "zip" : "tar");
            assertThat(count("a", file).counts()).isEqualTo(Map.of("deep", 1L));
        }
        byte[] tooDeep = Packing.of("in", file).as("zip");
        assertThatThrownBy(() -> count("a", tooDeep)).hasMessageContaining("more than 10 layers");
    }

    @Test
    void theNumberOfMembersHasALimit() throws IOException {
        DirectCount count = DirectCount.of(
                folder, "a.zip", Packing.of("a", "").and("b", "").and("c", "").as("zip"));
        count.spec.maxMembers = 3;
        assertThat(count.run().names()).hasSize(3);
        count.spec.maxMembers = 2;
        assertThatThrownBy(count::run).hasMessageContaining("bobbin.wordcount.max-files");
    }

    @ParameterizedTest
    @ValueSource(strings = {"zip", "tar", "tar.gz"})
    void anEmptyArchiveAddsNoWords(String format) throws IOException {
        DirectCount.Result result = count("a." + format, new Packing().as(format));
        assertThat(result.names()).isEmpty();
        assertThat(result.findings().emptyArchives()).containsExactly("a." + format);
    }

    @Test
    void tarsThatWereJoinedAreAllRead() throws IOException {
        byte[] joined =
                join(Packing.of("a", "a").as("tar"), Packing.of("b", "b").as("tar"));
        assertThat(count("a.tar", joined).counts()).containsOnlyKeys("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.zip", "a.tar.gz"})
    void anArchiveOfNoBytesIsAFailedCopy(String name) {
        assertThatThrownBy(() -> count(name, new byte[0])).hasMessageContaining("of no bytes");
    }

    @Test
    void aHardLinkIsCountedOnceAndNeverDroppedInSilence() throws IOException {
        ByteArrayOutputStream link = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(link)) {
            TarArchiveEntry entry = new TarArchiveEntry("second", TarArchiveEntry.LF_LINK);
            entry.setLinkName("first");
            tar.putArchiveEntry(entry);
            tar.closeArchiveEntry();
        }
        DirectCount count =
                DirectCount.of(folder, "a.tar", join(Packing.of("first", "word").as("tar"), link.toByteArray()));
        assertThat(count.run().counts()).isEqualTo(Map.of("word", 1L));

        DirectCount onlyTheLink = copyOf(count, "b.tar", Files.readAllBytes(folder.resolve("a.tar")));
        onlyTheLink.spec.include = List.of("second");
        assertThatThrownBy(onlyTheLink::run).hasMessageContaining("is a hard link to first");
    }

    @Test
    void linksAreNotText() throws IOException {
        ByteArrayOutputStream tarBytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(tarBytes)) {
            tar.putArchiveEntry(new TarArchiveEntry("link", TarArchiveEntry.LF_SYMLINK));
            tar.closeArchiveEntry();
        }
        assertThat(count("a.tar", tarBytes.toByteArray()).names()).isEmpty();

        Path file = folder.resolve("wide.zip");
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(file)) {
            zip.setUseZip64(Zip64Mode.Always);
            for (Map.Entry<String, Integer> member :
                    Map.of("link", 0120777, "file", 0100644).entrySet()) {
                ZipArchiveEntry entry = new ZipArchiveEntry(member.getKey());
                entry.setUnixMode(member.getValue());
                zip.putArchiveEntry(entry);
                zip.write(encode(member.getKey(), "UTF-8"));
                zip.closeArchiveEntry();
            }
        }
        assertThat(new DirectCount(file).run().counts()).containsOnlyKeys("file");
        assertThat(count("a.zip.gz", compress("gz", Files.readAllBytes(file))).counts())
                .containsOnlyKeys("file");
    }

    /** As macOS, Go and {@code zip -} write a member that they do not compress. */
    @Test
    void aStoredMemberMayHaveItsSizeAfterIt() throws IOException {
        byte[] zip = HexFormat.of()
                .parseHex(
                        "504b03041400080000000000210000000000000000000000000001000000616f6e65504b0708f1866c7a0300000003000000504b0102140314000800000000002100f1866c7a030000000300000001000000000000000000000080010000000061504b050600000000010001002f000000320000000000");
        assertThat(count("a.zip", zip).counts()).containsOnlyKeys("one");
        assertThat(count("a.zip.gz", compress("gz", zip)).counts()).containsOnlyKeys("one");
    }

    @Test
    void anEncryptedMemberIsRefusedAsSuch() throws IOException {
        byte[] zip = Packing.of("a.txt", "a").as("zip");
        zip[6] |= 1;
        zip[new String(zip, ISO_8859_1).indexOf("PK\001\002") + 8] |= 1;
        assertThatThrownBy(() -> count("a.zip", zip)).hasMessageStartingWith("a.zip!/a.txt is encrypted");
        assertThatThrownBy(() -> count("b", Packing.of("a.zip", zip).as("tar")))
                .hasMessageContaining("a.txt is encrypted");
    }

    /** Cuts at every place, and changes every byte. A plain tar has no checksum of its members' text. */
    @ParameterizedTest
    @CsvSource({"zip, false", "zip, true", "tar, false", "tar, true", "tar.gz, false"})
    void damageNeverGivesAnotherCount(String format, boolean nested) throws IOException {
        byte[] whole = Packing.of("a", "one two\n")
                .and("b", "three\n")
                .and("c", "four five\n")
                .as(format);
        Map<String, Long> counts = ReferenceCount.words("one two three four five");
        int refused = 0;
        for (int at = format.equals("tar") ? 512 : 4; at < whole.length; at += format.equals("tar") ? 8 : 1) {
            byte[] changed = whole.clone();
            changed[at] ^= (byte) (format.equals("tar") && at / 512 % 2 == 1 ? 0 : 0x11);
            for (byte[] file : List.of(Arrays.copyOf(whole, at), changed)) {
                try {
                    assertThat(count("x", nested ? Packing.of("in", file).as("tar") : file)
                                    .counts())
                            .as("damage at %d of %d", at, file.length)
                            .isEqualTo(counts);
                } catch (TaskException e) {
                    refused++;
                }
            }
        }
        assertThat(refused).isGreaterThan(100);
    }

    private DirectCount copyOf(DirectCount count, String name, byte[] content) throws IOException {
        DirectCount copy = DirectCount.of(folder, name, content);
        copy.spec.include = count.spec.include;
        return copy;
    }

    private DirectCount.Result count(String name, byte[] content) throws IOException {
        return DirectCount.of(folder, name, content).run();
    }
}
