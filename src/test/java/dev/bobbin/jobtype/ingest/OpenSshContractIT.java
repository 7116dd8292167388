package dev.bobbin.jobtype.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.testing.ftp.OpenSsh;
import dev.bobbin.testing.ftp.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** OpenSSH with its default algorithms, and a login by key. */
@EnabledIf(
        value = "dev.bobbin.testing.ftp.OpenSsh#isExpected",
        disabledReason = "There is no sshd: run .ci/ftp-servers")
class OpenSshContractIT extends RemoteServerContract {
    @Override
    TestServer start(Path root) throws Exception {
        return new OpenSsh(root);
    }

    @Override
    Optional<String> expectedChecksum() {
        return Optional.empty();
    }

    @Test
    void readsMoreThanItsWindowHolds() throws IOException {
        byte[] content = random(40 << 20);
        write("big", content);

        assertThat(Arrays.mismatch(read(path("big"), 0, content.length), content))
                .isEqualTo(-1);
    }

    /** OpenSSH opens a folder as if it were a file, and refuses only the reads. */
    @Test
    void staysUsableAfterARefusalWithReadsInFlight() throws IOException {
        write("sub/a", new byte[3]);

        for (int length : new int[] {100_000, 10_000_000}) {
            assertThatThrownBy(() -> read(path("sub"), 0, length)).isInstanceOf(RemoteException.class);
            assertThat(read(path("sub/a"), 0, 3)).hasSize(3);
        }
    }

    /** With the key left in the settings, the password would never be tried. */
    @Test
    @Override
    void reportsAWrongPasswordAsFinalWithoutRepeatingIt() {
        Map<String, String> settings = server.settingsWith("password", "wrong-secret");
        settings.remove("private-key");

        assertLoginFails(settings, "refused the login").hasMessageNotContaining("wrong-secret");
    }
}
