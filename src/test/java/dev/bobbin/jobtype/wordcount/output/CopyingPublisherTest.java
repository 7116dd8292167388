package dev.bobbin.jobtype.wordcount.output;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.testing.TestHadoop;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A result from YARN is copied to the service's disk. */
class CopyingPublisherTest extends PublisherContract {
    @BeforeEach
    void useDisk(@TempDir java.nio.file.Path folder) {
        Location root = Location.onDisk(folder);
        use(TestHadoop.local(folder), root.child("attempts"), root.child("outputs"), false);
    }
}
