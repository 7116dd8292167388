package dev.bobbin.jobtype.wordcount.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.FileSteps;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.TestHadoop;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class S3PublisherIT extends PublisherContract {
    @BeforeEach
    void useS3(@TempDir Path folder) {
        Hadoop hadoop = TestHadoop.with(S3Server.shared().properties());
        use(hadoop, Location.onDisk(folder), hadoop.locate(S3Server.shared().newBucket()), false);
    }

    /** Six parts are more than can be sent at a time. */
    @Test
    void partsThatAreSentTogetherKeepTheirOrder() throws IOException {
        Hadoop hadoop = TestHadoop.with(S3Server.shared().properties());
        FileSteps s3 = FileSteps.on(hadoop.conf());
        Location object = hadoop.locate(S3Server.shared().newBucket() + "/large");
        byte[] content = new byte[41 << 20];
        new Random(1).nextBytes(content);

        String upload = s3.startUpload(object);
        List<byte[]> receipts = s3.sendUpload(object, upload, new ByteArrayInputStream(content));
        s3.completeUpload(object, upload, receipts);

        assertThat(receipts).hasSize(6);
        try (InputStream stored = s3.open(object)) {
            assertThat(Arrays.mismatch(stored.readAllBytes(), content)).isEqualTo(-1);
        }
    }

    /** The other steps change nothing that a reader or another replica sees, and each stop takes dozens of requests. */
    @Override
    boolean stopsBefore(String step) {
        return step.equals("create") || step.equals("delete") || step.equals("completeUpload");
    }
}
