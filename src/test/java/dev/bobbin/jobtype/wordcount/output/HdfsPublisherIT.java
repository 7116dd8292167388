package dev.bobbin.jobtype.wordcount.output;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.TestHadoop;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;

class HdfsPublisherIT extends PublisherContract {
    @BeforeEach
    void useHdfs() {
        Hadoop hadoop = TestHadoop.of(HadoopCluster.shared().confDir(), Map.of());
        Location folder = hadoop.locate("/publishing/" + UUID.randomUUID());
        use(hadoop, folder.child("attempts"), folder.child("outputs"), true);
    }
}
