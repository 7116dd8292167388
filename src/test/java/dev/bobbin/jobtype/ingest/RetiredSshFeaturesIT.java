package dev.bobbin.jobtype.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.tasks.ingest.Connectors;
import dev.bobbin.tasks.ingest.remote.Connector;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.sshd.common.cipher.BuiltinCiphers;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.common.signature.BuiltinSignatures;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MINA's server stands in for old servers in the ways that today's OpenSSH cannot. */
class RetiredSshFeaturesIT {
    private final SshServer server = SshServer.setUpDefaultServer();
    private final Map<String, String> settings = new HashMap<>();

    @BeforeEach
    void start(@TempDir Path root) throws IOException, GeneralSecurityException {
        KeyPair key = KeyUtils.generateKeyPair(KeyPairProvider.SSH_RSA, 2048);
        Path file = root.resolve("id_rsa");
        try (OutputStream out = Files.newOutputStream(file)) {
            OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(key, "", null, out);
        }
        server.setHost("127.0.0.1");
        server.setKeyPairProvider(KeyPairProvider.wrap(key));
        server.setPublickeyAuthenticator((user, offered, session) -> KeyUtils.compareKeys(offered, key.getPublic()));
        server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
        server.setFileSystemFactory(new VirtualFileSystemFactory(root));
        server.start();
        settings.put("url", "sftp://127.0.0.1:" + server.getPort());
        settings.put("username", "bobbin");
        settings.put("private-key", file.toString());
        settings.put("host-key", KeyUtils.getFingerPrint(key.getPublic()));
    }

    @AfterEach
    void stop() throws IOException {
        server.stop(true);
    }

    @ParameterizedTest
    @ValueSource(strings = {"blowfish-cbc", "arcfour256", "arcfour128"})
    void usesARetiredCipherOnlyOnceItIsAllowed(String cipher) throws IOException {
        server.setCipherFactories(List.of(BuiltinCiphers.fromFactoryName(cipher)));
        assertThatThrownBy(this::assertLists).hasMessageEndingWith("allow-algorithms=" + cipher);

        settings.put("allow-algorithms", cipher);
        assertLists();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void signsWithSshRsaByDefaultIfTheServerAnnouncesNothingBetter(boolean announces) throws IOException {
        server.setSignatureFactories(List.of(BuiltinSignatures.rsa));
        if (!announces) {
            server.setKexExtensionHandler(null);
        }

        assertLists();
    }

    private void assertLists() throws IOException {
        try (Connector connector = Connectors.to(TestSettings.access(settings));
                RemoteServer remote = connector.connect()) {
            assertThat(remote.list("/")).hasSize(1);
        }
    }
}
