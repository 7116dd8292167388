package dev.bobbin.jobtype.ingest;

import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;

class S3MirrorIT extends MirrorContract {
    @Override
    IngestRig newRig(Map<String, String> settings) throws IOException {
        S3Server s3 = S3Server.shared();
        return new IngestRig(TestHadoop.with(s3.properties()), new Path(s3.newBucket() + "/base"), settings, Map.of());
    }
}
