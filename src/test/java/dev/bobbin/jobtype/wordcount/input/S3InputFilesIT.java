package dev.bobbin.jobtype.wordcount.input;

import static dev.bobbin.testing.Refusals.assertRefused;

import dev.bobbin.cluster.Hadoop;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.TestHadoop;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class S3InputFilesIT extends InputFilesContract {
    private static final Hadoop HADOOP = TestHadoop.with(S3Server.shared().properties());
    private static final String BUCKET = S3Server.shared().newBucket();

    @BeforeEach
    void useS3() {
        use(HADOOP, HADOOP.locate(BUCKET + "/" + UUID.randomUUID()));
    }

    @Test
    void namesAMissingBucket() {
        use(HADOOP, HADOOP.locate("s3://no-such-bucket/in"));

        assertRefused(ErrorCode.INPUT_NOT_FOUND, () -> list("a.log")).hasMessageContaining("bucket");
    }

    @Test
    void reportsWrongKeysWithoutShowingThem() {
        Map<String, String> properties = new HashMap<>(S3Server.shared().properties());
        properties.put("fs.s3a.secret.key", "marker-wrong");
        use(TestHadoop.with(properties), HADOOP.locate(S3Server.shared().newBucket() + "/in"));

        assertRefused(ErrorCode.FORBIDDEN, () -> list("a.log")).hasMessageNotContaining("marker");
    }
}
