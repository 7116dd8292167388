package dev.bobbin.jobtype.ingest;

import dev.bobbin.testing.ServerFiles;
import dev.bobbin.testing.ftp.TestServer;
import dev.bobbin.testing.ftp.Vsftpd;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Explicit TLS with session reuse, LIST and MDTM. In CI a missing vsftpd is a failure. */
@EnabledIf(value = "isExpected", disabledReason = "There is no vsftpd: run .ci/ftp-servers")
class VsftpdContractIT extends TlsContract {
    static boolean isExpected() {
        return Vsftpd.program("sbin/vsftpd").isPresent() || System.getenv("BOBBIN_CI") != null;
    }

    @Override
    TestServer start(Path root) throws Exception {
        return new Vsftpd(root, true, Map.of(), "anon_upload_enable=YES");
    }

    @Test
    void resumesAnUnverifiedSessionThatHasNoExtendedMasterSecret() throws Exception {
        Path openSsl = Files.writeString(ServerFiles.newFolder("openssl").resolve("openssl.cnf"), """
                openssl_conf = start
                [start]
                ssl_conf = ssl
                [ssl]
                system_default = old
                [old]
                MaxProtocol = TLSv1.2
                Options = -ExtendedMasterSecret
                """);
        try (TestServer old = new Vsftpd(server.root(), true, Map.of("OPENSSL_CONF", openSsl.toString()))) {
            assertLogsIn(old.settings());
            assertLogsIn(old.settingsWith("verify", "false"));
        }
    }

    @Override
    Optional<String> expectedChecksum() {
        return Optional.empty();
    }
}
