package dev.bobbin.jobtype.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.state.Failure;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.TestHadoop;
import dev.bobbin.testing.ftp.MinaSftp;
import dev.bobbin.testing.ftp.ScriptedFtp;
import dev.bobbin.testing.ftp.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class HdfsMirrorIT extends MirrorContract {
    private static final int BLOCK = 1 << 20;
    private static final byte[] LARGE = RemoteServerContract.random(4 * BLOCK + 12_345);

    @Override
    IngestRig newRig(Map<String, String> settings) throws IOException {
        Hadoop hadoop = TestHadoop.of(
                HadoopCluster.shared().confDir(),
                Map.of("dfs.blocksize", String.valueOf(BLOCK), "fs.hdfs.impl.disable.cache", "true"));
        return new IngestRig(
                hadoop, hadoop.locate("/ingest/" + UUID.randomUUID()).toPath(), settings, Map.of());
    }

    @Test
    void aLargeFileIsFetchedInParallelRangesAndJoined() throws IOException {
        server.put("/large", LARGE, ScriptedFtp.LONG_AGO);
        CountDownLatch together = new CountDownLatch(4);
        server.on("RETR", (session, path) -> {
            together.countDown();
            together.await();
            session.usual();
        });

        IngestRig.Run run = rig.run().succeeded();

        assertThat(server.received("REST")).containsExactlyInAnyOrder("1048576", "2097152", "3145728");
        assertThat(rig.bytes("large")).isEqualTo(LARGE);
        assertThat(run.manifest().at("/files/0/checksum").asText())
                .isEqualTo(
                        "crc32:%08x".formatted(Hashing.crc32().hashBytes(LARGE).asInt()));
        assertThat(rig.run().files()).isEqualTo("SKIPPED 1");
    }

    @Test
    void rangesOfTwoVersionsAreNeverJoined() throws IOException {
        server.put("/large", LARGE, ScriptedFtp.LONG_AGO);
        server.on("RETR", (session, path) -> {
            session.usual();
            server.put("/large", new byte[LARGE.length], ScriptedFtp.LONG_AGO.plusSeconds(1));
        });

        assertThat(rig.run("maxConnections", 2).files()).isEqualTo("DEFERRED 1");
        assertThat(rig.texts()).isEmpty();
    }

    @Test
    @SuppressWarnings("deprecation") // MD5 is what the server has.
    void aJoinedFileIsCheckedAgainstTheServersDigestOverSftp() throws Exception {
        Files.setLastModifiedTime(
                Files.write(folder.resolve("large"), LARGE),
                java.nio.file.attribute.FileTime.from(ScriptedFtp.LONG_AGO));
        try (TestServer sftp = new MinaSftp(folder)) {
            rig = newRig(sftp.settings());

            IngestRig.Run run = rig.run().succeeded();

            assertThat(rig.bytes("large")).isEqualTo(LARGE);
            assertThat(run.manifest().at("/files/0/checksum").asText())
                    .isEqualTo("md5:" + Hashing.md5().hashBytes(LARGE));
        }
    }

    @Test
    void aNameTooLongForHdfsFailsAlone() throws IOException {
        server.put("/" + "n".repeat(300), "x");
        server.put("/fine", "x");

        IngestRig.Run run = rig.run();

        assertThat(run.failed(ErrorCode.TRANSFER_FAILED, Failure.Kind.PERMANENT))
                .contains("PathComponentTooLong");
        assertThat(run.files()).isEqualTo("COPIED 1, FAILED 1");
    }

    @Test
    void aFullQuotaEndsTheTaskWithItsCause() throws IOException {
        server.put("/large", LARGE, ScriptedFtp.LONG_AGO);
        rig.fs.mkdirs(rig.output);
        rig.fs.setQuota(rig.output, Long.MAX_VALUE, 3L * BLOCK);

        IngestRig.Run run = rig.run();

        assertThat(run.failed(ErrorCode.FORBIDDEN, Failure.Kind.PERMANENT)).contains("quota");
        assertThat(run.files()).isEqualTo("FAILED 1");
    }
}
