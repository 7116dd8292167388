package dev.bobbin.jobtype.ingest;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What holds for FTP over TLS besides. */
abstract class TlsContract extends RemoteServerContract {
    @Test
    void trustsNoUnknownCertificateUnlessToldTo() throws IOException {
        Map<String, String> settings = new HashMap<>(server.settings());
        settings.remove("certificate");
        assertLoginFails(settings, "bobbin.servers.partner.certificate");

        settings.put("verify", "false");
        settings.put("certificate-name", "other.test");
        assertLogsIn(settings);
    }

    @Test
    void checksTheNameInTheCertificate() throws IOException {
        assertLoginFails(server.settingsWith("certificate-name", "other.test"), "other.test");
        assertLogsIn(server.settingsWith("certificate-name", "ftp.test"));
    }
}
