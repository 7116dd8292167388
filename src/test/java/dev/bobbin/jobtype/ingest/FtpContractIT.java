package dev.bobbin.jobtype.ingest;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.testing.ftp.ApacheFtp;
import dev.bobbin.testing.ftp.TestServer;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FtpContractIT extends RemoteServerContract {
    @Override
    TestServer start(Path root) throws Exception {
        return new ApacheFtp(root, "ftp");
    }

    @Override
    Optional<String> expectedChecksum() {
        return Optional.of("MD5");
    }

    @Test
    void doesNotFallBackToPlainTextWhenTheServerHasNoTls() {
        String url = server.settings().get("url").replace("ftp:", "ftpes:");

        assertThatThrownBy(() -> assertLogsIn(server.settingsWith("url", url))).hasMessageContaining("refused TLS");
    }
}
