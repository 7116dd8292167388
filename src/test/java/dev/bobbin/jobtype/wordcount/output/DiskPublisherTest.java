package dev.bobbin.jobtype.wordcount.output;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.testing.TestHadoop;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Tasks of the local engine write on the service's disk themselves. */
class DiskPublisherTest extends PublisherContract {
    @BeforeEach
    void useDisk(@TempDir java.nio.file.Path folder) {
        Location root = Location.onDisk(folder);
        use(TestHadoop.local(folder), root.child("attempts"), root.child("outputs"), true);
    }
}
