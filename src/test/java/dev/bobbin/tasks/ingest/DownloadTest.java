package dev.bobbin.tasks.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.tasks.protocol.IngestFile;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

class DownloadTest {
    @Test
    void rangesCoverTheFileAndTheirCrcsJoinIntoItsOwn() {
        Random random = new Random(3);
        for (int round = 0; round < 300; round++) {
            byte[] content = new byte[random.nextInt(1 << random.nextInt(17))];
            random.nextBytes(content);
            Download download = new Download(new IngestFile("f", content.length, 0), 1 + random.nextInt(9_000));
            long covered = 0;

            for (Download.Range range : download.ranges().toList()) {
                assertThat(range.offset()).isEqualTo(covered);
                range.setCrc(crc(content, range.offset(), range.length()));
                covered += range.length();
                assertThat(download.finishRange()).isEqualTo(covered == content.length);
            }

            assertThat(download.crc()).isEqualTo(crc(content, 0, content.length));
        }
    }

    private static int crc(byte[] content, long offset, long length) {
        CRC32 crc = new CRC32();
        crc.update(content, (int) offset, (int) length);
        return (int) crc.getValue();
    }
}
