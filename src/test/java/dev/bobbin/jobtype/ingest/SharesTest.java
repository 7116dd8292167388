package dev.bobbin.jobtype.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.tasks.ingest.Share;
import dev.bobbin.tasks.protocol.IngestFile;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharesTest {
    @Test
    void everyFileGoesToOneTaskAndTheTasksStayWithinTheJobsLimits() {
        Random random = new Random(5);
        for (int round = 0; round < 500; round++) {
            List<IngestFile> files = IntStream.range(0, 1 + random.nextInt(60))
                    .mapToObj(i -> new IngestFile("f" + i, random.nextLong(1L << random.nextInt(1, 36)), 0))
                    .toList();
            int connections = 1 + random.nextInt(20);

            List<Share> shares = Shares.of(files, 1L << random.nextInt(20, 36), connections, 1_000_000);

            assertThat(shares.stream().flatMap(share -> share.files.stream()))
                    .containsExactlyInAnyOrderElementsOf(files);
            assertThat(shares).allMatch(share -> share.connections > 0 && share.bytesPerSecond > 0);
            assertThat(shares.stream().mapToInt(share -> share.connections).sum())
                    .isEqualTo(connections);
            assertThat(shares.stream().mapToLong(share -> share.bytesPerSecond).sum())
                    .isBetween(999_990L, 1_000_010L);
            java.util.LongSummaryStatistics weights = shares.stream()
                    .mapToLong(share ->
                            share.files.stream().mapToLong(Share::weight).sum())
                    .summaryStatistics();
            assertThat(weights.getMax() - weights.getMin())
                    .isLessThanOrEqualTo(
                            files.stream().mapToLong(Share::weight).max().orElseThrow());
        }
    }

    @Test
    void moreBytesGetMoreTasksAndNoFilesGetNone() {
        List<IngestFile> files = IntStream.range(0, 30)
                .mapToObj(i -> new IngestFile("f" + i, 90L << 20, 0))
                .toList();

        assertThat(Shares.of(files, 4L << 30, 8, 0)).hasSize(1);
        assertThat(Shares.of(files, 1L << 30, 8, 0)).hasSize(3);
        assertThat(Shares.of(files, 1L << 20, 8, 0)).hasSize(4);
        assertThat(Shares.of(List.of(), 1L << 20, 8, 0)).isEmpty();
    }
}
