package dev.bobbin.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.cluster.files.ParallelIo;
import dev.bobbin.cluster.yarn.ResourceManager;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Hadoop's own settings would make each of these calls wait for many minutes. */
class OutageIT {
    @Test
    void failsWhileTheNameNodeIsDownAndWorksAgainAfterwards() throws IOException {
        HadoopCluster cluster = HadoopCluster.shared();
        Path file = new Path("/outage/file");
        try (FileSystem fs = FileSystem.newInstance(
                TestHadoop.of(cluster.confDir(), Map.of()).conf())) {
            fs.create(file).close();
            cluster.stopNameNode();
            try {
                assertThatThrownBy(() -> fs.getFileStatus(file)).isInstanceOf(IOException.class);
            } finally {
                cluster.startNameNode();
            }
            try (OutputStream out = fs.create(file)) {
                out.write(1);
            }
            assertThat(fs.getFileStatus(file).getLen()).isOne();
        }
    }

    @Test
    @Timeout(60)
    void givesUpOnANameServiceWithNoNameNode() {
        Hadoop hadoop = TestHadoop.with(Map.of(
                "dfs.nameservices", "pair",
                "dfs.ha.namenodes.pair", "a,b",
                "dfs.namenode.rpc-address.pair.a", Ports.freeAddress(),
                "dfs.namenode.rpc-address.pair.b", Ports.freeAddress(),
                "dfs.client.failover.proxy.provider.pair",
                        "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"));

        assertUnreachable(hadoop, "hdfs://pair/a");
    }

    @Test
    @Timeout(60)
    void givesUpOnAnS3ServerThatIsDown() {
        Map<String, String> properties = new HashMap<>(S3Server.shared().properties());
        properties.put("fs.s3a.endpoint", "http://" + Ports.freeAddress());

        assertUnreachable(TestHadoop.with(properties), "s3a://down/a");
    }

    @Test
    @Timeout(15)
    void givesUpOnAResourceManagerThatIsDownHoweverManyCallAtOnce() throws IOException {
        ResourceManager yarn =
                new ResourceManager(TestHadoop.with(Map.of(YarnConfiguration.RM_ADDRESS, Ports.freeAddress())), null);

        ParallelIo.forEach(
                List.of(1, 2, 3),
                caller -> assertThatThrownBy(yarn::reserveId).hasRootCauseInstanceOf(ConnectException.class));
    }

    private static void assertUnreachable(Hadoop hadoop, String text) {
        Path path = new Path(text);
        assertThatThrownBy(() -> path.getFileSystem(hadoop.conf()).getFileStatus(path))
                .isInstanceOf(IOException.class)
                .hasRootCauseInstanceOf(ConnectException.class);
    }
}
