package dev.bobbin.jobtype.wordcount.output;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.TestHadoop;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class S3PublisherIT extends PublisherContract {
    @BeforeEach
    void useS3(@TempDir Path folder) {
        Hadoop hadoop = TestHadoop.with(S3Server.shared().properties());
        use(hadoop, Location.onDisk(folder), hadoop.locate(S3Server.shared().newBucket()), false);
    }

    /** The other steps change nothing that a reader or another replica sees, and each stop takes dozens of requests. */
    @Override
    boolean stopsBefore(String step) {
        return step.equals("create") || step.equals("delete") || step.equals("completeUpload");
    }
}
