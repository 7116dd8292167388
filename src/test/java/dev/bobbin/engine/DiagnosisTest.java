package dev.bobbin.engine;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.model.state.Failure;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosisTest {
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
    void onlyFaultsThatMayPassAreRetried(String taskError, String diagnostics, Failure.Kind kind, String message) {
        Failure failure = Diagnosis.ofRun(
                Optional.empty(), requireNonNullElse(taskError, ""), requireNonNullElse(diagnostics, ""));

        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure.error().message()).contains(message);
    }

    @Test
    void whatIsAnOutageForTheServiceIsAPassingFaultForATask() {
        Exception noTicket = new AccessControlException("Client cannot authenticate via:[TOKEN, KERBEROS]");

        assertThat(Diagnosis.isOutage(noTicket)).isTrue();
        assertThat(Diagnosis.ofRun(Optional.empty(), noTicket.toString(), "").kind())
                .isEqualTo(Failure.Kind.PASSING);
    }

    @Test
    void anotherRequestIdIsTheSameCauseAndAnotherStatusIsNot() {
        String answer = "PUT part-r-%05d (Status Code: %d; Request ID: %s; Proxy: null)";

        assertThat(Diagnosis.isSameCause(answer.formatted(0, 503, "ABC"), answer.formatted(1, 503, "X7/z=")))
                .isTrue();
        assertThat(Diagnosis.isSameCause(answer.formatted(0, 503, "ABC"), answer.formatted(0, 500, "ABC")))
                .isFalse();
    }

    @Test
    void aServersRefusalIsNoOutage() {
        assertThat(Diagnosis.isOutage(
                        new RemoteException("org.apache.hadoop.ipc.StandbyException", "READ is not supported")))
                .isTrue();
        assertThat(Diagnosis.isOutage(new IOException(new java.net.ConnectException())))
                .isTrue();
        assertThat(Diagnosis.isOutage(
                        new RemoteException("org.apache.hadoop.security.AccessControlException", "denied")))
                .isFalse();
        assertThat(Diagnosis.isOutage(new FileNotFoundException("/logs/ConnectException.txt does not exist")))
                .isFalse();
    }
}
