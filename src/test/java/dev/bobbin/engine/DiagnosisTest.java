package dev.bobbin.engine;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.state.Failure;
import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RemoteException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosisTest {
    @TempDir
    Path temp;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Error: java.lang.NullPointerException: word                                |                                         | PERMANENT | NullPointerException: word
            Error: java.lang.OutOfMemoryError: Java heap space                         |                                         | PERMANENT | memory.mb
            org.apache.hadoop.security.AccessControlException: Permission denied       |                                         | PERMANENT | access
            org.apache.hadoop.hdfs.BlockMissingException: Could not obtain block       |                                         | PASSING   | Could not obtain block
            java.lang.RuntimeException: java.net.ConnectException: Connection refused  |                                         | PASSING   | Connection refused
            Container released on a *lost* node                                        |                                         | PASSING   | lost
                                                                                       | submitted by user a to unknown queue: b | PERMANENT | leaf queue
                                                                                       | AM Container exited with exitCode: 137  | PASSING   | 137
            """)
    void onlyFaultsThatMayPassAreRetried(String taskError, String diagnostics, Failure.Kind kind, String message)
            throws IOException {
        AttemptFolder folder = new AttemptFolder(new org.apache.hadoop.fs.Path(temp.toUri()), new Configuration());

        Failure failure = Diagnosis.of(folder, requireNonNullElse(taskError, ""), requireNonNullElse(diagnostics, ""));

        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure.error().message()).contains(message);
    }

    @Test
    void aServersRefusalIsNoOutage() {
        assertThat(Outages.explain(
                        new RemoteException("org.apache.hadoop.ipc.StandbyException", "READ is not supported")))
                .isTrue();
        assertThat(Outages.explain(new IOException(new java.net.ConnectException())))
                .isTrue();
        assertThat(Outages.explain(new RemoteException("org.apache.hadoop.security.AccessControlException", "denied")))
                .isFalse();
        assertThat(Outages.explain(new FileNotFoundException("/logs/ConnectException.txt does not exist")))
                .isFalse();
    }
}
