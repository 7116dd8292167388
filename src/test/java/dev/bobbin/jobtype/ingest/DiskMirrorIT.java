package dev.bobbin.jobtype.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.state.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DiskMirrorIT extends MirrorContract {
    @Test
    void writesThroughNoLinkInTheOutput() throws IOException {
        server.put("/link/a", "x");
        Path outside = Files.createDirectories(folder.resolve("outside"));
        Files.createSymbolicLink(Files.createDirectories(folder.resolve("out")).resolve("link"), outside);

        assertThat(rig.run().failed(ErrorCode.TRANSFER_FAILED, Failure.Kind.PERMANENT))
                .contains("symbolic link");
        assertThat(outside).isEmptyDirectory();
    }
}
