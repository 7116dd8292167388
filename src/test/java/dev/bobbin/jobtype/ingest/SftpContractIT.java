package dev.bobbin.jobtype.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.tasks.ingest.Connectors;
import dev.bobbin.tasks.ingest.remote.Connector;
import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import dev.bobbin.testing.ftp.MinaSftp;
import dev.bobbin.testing.ftp.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyEncryptionContext;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SftpContractIT extends RemoteServerContract {
    private MinaSftp sftp;

    @Override
    TestServer start(Path root) throws Exception {
        sftp = new MinaSftp(root);
        return sftp;
    }

    @Override
    Optional<String> expectedChecksum() {
        return Optional.of("MD5");
    }

    @Test
    void trustsNoUnknownHostKeyAndShowsTheOffer() throws IOException {
        Map<String, String> settings = new HashMap<>(server.settings());
        String fingerprint = settings.remove("host-key");
        assertLoginFails(settings, fingerprint).hasMessageContaining("bobbin.servers.partner.host-key");
        assertLoginFails(server.settingsWith("host-key", "SHA256:" + "A".repeat(43)), "is not trusted");

        settings.put("verify", "false");
        assertLogsIn(settings);
    }

    @Test
    void takesAHostKeyAsAPublicKeyOrFromKnownHosts() throws IOException {
        String key = PublicKeyEntry.toString(sftp.hostKey());
        String line = "[127.0.0.1]:" + sftp.port() + " " + key + "\r\n";
        assertLogsIn(server.settingsWith("host-key", key + " root@server"));

        Path file = folder.resolve("known_hosts");
        Map<String, String> settings = server.settingsWith("known-hosts", file.toString());
        settings.remove("host-key");
        Files.writeString(file, "\uFEFF# partners\r\n" + line);
        assertLogsIn(settings);
        Files.writeString(file, "other.test " + key + "\n");
        assertLoginFails(settings, "is not trusted");
        Files.writeString(file, line + "@revoked " + line);
        assertLoginFails(settings, "is not trusted");
    }

    @Test
    void logsInWithAnEncryptedKey() throws Exception {
        OpenSSHKeyEncryptionContext encryption = new OpenSSHKeyEncryptionContext();
        encryption.setPassword("open sesame");
        encryption.setCipherType("256");
        Path file = folder.resolve("id_ed25519");
        try (OutputStream out = Files.newOutputStream(file)) {
            OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(sftp.userKey(), "", encryption, out);
        }
        Map<String, String> settings = server.settingsWith("private-key", file.toString());
        settings.remove("password");
        assertLoginFails(settings, "bobbin.servers.partner.passphrase");

        settings.put("passphrase", "open sesame");
        assertLogsIn(settings);
    }

    /** The close that is sent early to OpenSSH cuts the first read short, and the caller resumes it. */
    @ParameterizedTest
    @CsvSource({"Other_1.0, 100000", "OpenSSH_9.2, 10000"})
    void copesWithAServerThatSendsLessThanItIsAskedFor(String product, int firstRead) throws Exception {
        byte[] content = random(100_000);
        write("a", content);
        ByteArrayOutputStream copy = new ByteArrayOutputStream();

        try (MinaSftp stingy = new MinaSftp(folder)) {
            stingy.imitate(product, 10_000);
            try (Connector other = Connectors.to(TestSettings.access(stingy.settings()));
                    RemoteServer connection = other.connect()) {
                connection.read("/a", 0, content.length, copy);
                assertThat(copy.size()).isEqualTo(firstRead);
                assertThat(connection.read("/a", firstRead, content.length - firstRead, copy))
                        .isFalse();
            }
        }

        assertThat(copy.toByteArray()).isEqualTo(content);
    }

    @Test
    void usesTheCharsetForNamesInBothDirections() throws IOException {
        write("é", new byte[7]);
        String asLatin1 = new String("é".getBytes(UTF_8), ISO_8859_1);

        try (Connector latin1 = Connectors.to(TestSettings.access(server.settingsWith("charset", "ISO-8859-1")));
                RemoteServer remote = latin1.connect()) {
            assertThat(remote.list(path(""))).extracting(RemoteEntry::name).containsExactly(asLatin1);
            assertThat(remote.stat(List.of(path(asLatin1)))).hasSize(1);
        }
    }
}
