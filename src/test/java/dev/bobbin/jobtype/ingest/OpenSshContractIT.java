package dev.bobbin.jobtype.ingest;

import dev.bobbin.testing.ftp.OpenSsh;
import dev.bobbin.testing.ftp.TestServer;
import java.nio.file.Path;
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

    /** With the key left in the settings, the password would never be tried. */
    @Test
    @Override
    void reportsAWrongPasswordAsFinalWithoutRepeatingIt() {
        Map<String, String> settings = server.settingsWith("password", "wrong-secret");
        settings.remove("private-key");

        assertLoginFails(settings, "refused the login").hasMessageNotContaining("wrong-secret");
    }
}
