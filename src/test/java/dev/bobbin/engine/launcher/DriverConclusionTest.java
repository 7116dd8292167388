package dev.bobbin.engine.launcher;

import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.protocol.DriverReport;
import dev.bobbin.tasks.protocol.DriverSpec;
import dev.bobbin.testing.TestHadoop;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DriverConclusionTest {
    @TempDir
    Path temp;

    @ParameterizedTest
    @ValueSource(strings = {DriverReport.FILE, DriverReport.OUTPUT_FOLDER + "/1", DriverSpec.MARKER})
    void aHugeFileThatADriverLeftInItsAttemptsFolderIsNotRead(String name) throws IOException {
        AttemptFolder folder = new AttemptFolder(
                Location.onDisk(temp).toPath(), TestHadoop.local(temp).conf());
        folder.write(name, new byte[9 << 20]);

        assertThatIOException()
                .isThrownBy(() -> DriverConclusion.of(folder, Conclusion.succeeded(Outcome.NONE)))
                .withMessageEndingWith(name + " is larger than any that Bobbin writes");
    }
}
