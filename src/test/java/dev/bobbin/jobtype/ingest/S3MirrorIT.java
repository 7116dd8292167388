package dev.bobbin.jobtype.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.state.Failure;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Receipt;
import dev.bobbin.tasks.ingest.mirror.Receipts;
import dev.bobbin.tasks.protocol.Copy;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.Removal;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class S3MirrorIT extends MirrorContract {
    @Override
    IngestRig newRig(Map<String, String> settings) throws IOException {
        S3Server s3 = S3Server.shared();
        return new IngestRig(TestHadoop.with(s3.properties()), new Path(s3.newBucket() + "/base"), settings, Map.of());
    }

    @Test
    void aNameThatAJobForAnotherSourceIsAboutToUseIsLeftToIt() throws IOException {
        server.put("/a", "x");
        Mirror mirror = Mirror.at(rig.output, rig.hadoop.conf());
        IngestFile theirs = new IngestFile("a", 1, 0).withCopy(new Copy("a", 1, 0), Removal.NEVER);
        new Receipts(mirror)
                .add(
                        mirror.ownFolder(),
                        writer ->
                                writer.visit(new Receipt("run", "other:/", theirs, System.currentTimeMillis(), false)));

        assertThat(rig.run("afterCopy", "DELETE").failed(ErrorCode.TRANSFER_FAILED, Failure.Kind.PASSING))
                .contains("another source");

        assertThat(server.files).containsOnlyKeys("/a");
        assertThat(rig.texts()).isEmpty();
    }
}
