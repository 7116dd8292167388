package dev.bobbin.jobtype.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.state.Failure;
import dev.bobbin.tasks.ingest.Connectors;
import dev.bobbin.tasks.ingest.remote.Connector;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.ingest.sftp.Algorithms;
import dev.bobbin.testing.ftp.OpenSsh;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.security.Credentials;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real OpenSSH, set up to take only algorithms that old servers have. */
@EnabledIf(
        value = "dev.bobbin.testing.ftp.OpenSsh#isExpected",
        disabledReason = "There is no sshd: run .ci/ftp-servers")
class OldSshServersIT {
    private static final String ALLOW = "allow-algorithms";
    private static final String REMEDY = "set bobbin.servers.partner.allow-algorithms=";
    private static final byte[] CONTENT = RemoteServerContract.random(100_000);

    @TempDir
    Path root;

    @BeforeEach
    void writeFile() throws IOException {
        Files.setLastModifiedTime(Files.write(root.resolve("a"), CONTENT), FileTime.fromMillis(1_000_000_000_000L));
    }

    @ParameterizedTest
    @CsvSource({
        "KexAlgorithms, diffie-hellman-group14-sha1, ed25519",
        "KexAlgorithms, diffie-hellman-group-exchange-sha1, ed25519",
        "KexAlgorithms, diffie-hellman-group1-sha1, ed25519",
        "HostKeyAlgorithms, ssh-dss, ed25519",
        "Ciphers, 3des-cbc, ed25519",
        "MACs, hmac-sha1-96, ed25519",
        "MACs, hmac-md5, ed25519",
        "MACs, hmac-md5-96, ed25519",
        "PubkeyAcceptedAlgorithms, ssh-rsa, rsa",
        "PubkeyAcceptedAlgorithms, rsa-sha2-256, rsa",
        "PubkeyAcceptedAlgorithms, ssh-dss, dsa"
    })
    void namesTheSettingAndWorksWithIt(String keyword, String algorithm, String keyType) throws IOException {
        try (OpenSsh server = serverWith(keyword + " " + algorithm)) {
            Map<String, String> settings = withKey(server, keyType);

            assertThat(refusal(settings)).contains(" " + algorithm).endsWith(REMEDY + algorithm);
            assertThat(server.log()).doesNotContain("Accepted publickey");

            settings.put(ALLOW, algorithm);
            assertReads(settings);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HostKeyAlgorithms ssh-rsa",
                "Ciphers aes128-cbc",
                "MACs hmac-sha1",
                "MACs hmac-sha1-etm@openssh.com",
                "MaxAuthTries 1"
            })
    void needsNoSettingForWhatIsOnByDefault(String line) throws IOException {
        try (OpenSsh server = serverWith(line)) {
            assertReads(withKey(server, "rsa"));
        }
    }

    /** With AES-GCM, which Bobbin prefers, no MAC is used. */
    private OpenSsh serverWith(String line) throws IOException {
        return line.startsWith("MACs ") ? new OpenSsh(root, line, "Ciphers aes128-ctr") : new OpenSsh(root, line);
    }

    @Test
    void aJobFailsForGoodWithEveryMissingKindAndCopiesOnceTheyAreAllowed(@TempDir Path work) throws IOException {
        try (OpenSsh server = new OpenSsh(
                root,
                "KexAlgorithms diffie-hellman-group1-sha1,diffie-hellman-group14-sha1",
                "HostKeyAlgorithms ssh-dss",
                "Ciphers 3des-cbc",
                "MACs hmac-md5,umac-64@openssh.com",
                "PubkeyAcceptedAlgorithms ssh-rsa")) {
            Map<String, String> settings = withKey(server, "rsa");
            String transport = "diffie-hellman-group14-sha1,ssh-dss,3des-cbc,hmac-md5";

            assertThat(pull(work, settings).failed(ErrorCode.TRANSFER_FAILED, Failure.Kind.PERMANENT))
                    .contains("key exchange it offers only diffie-hellman-group1-sha1, diffie-hellman-group14-sha1.")
                    .contains("host key it offers only ssh-dss.")
                    .containsOnlyOnce("cipher it offers only 3des-cbc.")
                    .containsOnlyOnce("MAC it offers only hmac-md5, umac-64@openssh.com.")
                    .endsWith(REMEDY + transport);

            settings.put(ALLOW, transport.replace(",", ", "));
            assertThat(pull(work, settings).failed(ErrorCode.TRANSFER_FAILED, Failure.Kind.PERMANENT))
                    .endsWith(REMEDY + transport + ",ssh-rsa");

            settings.put(ALLOW, transport + ",ssh-rsa");
            assertThat(pull(work, settings).succeeded().files()).isEqualTo("COPIED 1");
            assertThat(server.log()).containsOnlyOnce("Unable to negotiate");
        }
    }

    @Test
    void prefersStrongAlgorithmsToAllowedOnes() throws IOException {
        try (OpenSsh server = new OpenSsh(
                root,
                "LogLevel DEBUG2",
                "KexAlgorithms diffie-hellman-group14-sha1,diffie-hellman-group14-sha256",
                "HostKeyAlgorithms ssh-dss,rsa-sha2-256",
                "Ciphers 3des-cbc,aes128-ctr",
                "MACs hmac-md5,hmac-sha2-256",
                "PubkeyAcceptedAlgorithms +ssh-rsa")) {
            Map<String, String> settings = withKey(server, "rsa");
            settings.put(ALLOW, "ssh-rsa," + String.join(",", Algorithms.weak()));

            assertReads(settings);

            assertThat(server.log())
                    .contains("kex: algorithm: diffie-hellman-group14-sha256")
                    .contains("kex: host key algorithm: rsa-sha2-256")
                    .contains("cipher: aes128-ctr MAC: hmac-sha2-256")
                    .contains("authenticated 1 pkalg rsa-sha2-512");
        }
    }

    @Test
    void blamesTheKeyWhenNoAlgorithmWouldHelp() throws IOException {
        try (OpenSsh server = new OpenSsh(root, "PubkeyAcceptedAlgorithms ssh-rsa");
                OpenSsh other = new OpenSsh(root)) {
            String unknownKey = other.newUserKey("rsa").toString();

            assertThat(refusal(server.settingsWith("private-key", unknownKey)))
                    .contains("refused the login", ".private-key")
                    .doesNotContain(ALLOW);
        }
    }

    @Test
    void blamesNoAlgorithmWhenTheKeyIsAcceptedAndThePasswordIsNot() throws IOException {
        try (OpenSsh server = new OpenSsh(root, "AuthenticationMethods publickey,password")) {
            Map<String, String> settings = withKey(server, "rsa");
            settings.put("password", "wrong-secret");

            assertThat(refusal(settings)).contains(".password").doesNotContain(ALLOW);
        }
    }

    @Test
    void asksForNoMacWithACipherThatNeedsNone() throws IOException {
        try (OpenSsh server = new OpenSsh(
                root, "KexAlgorithms diffie-hellman-group14-sha1", "Ciphers aes128-gcm@openssh.com", "MACs hmac-md5")) {
            assertThat(refusal(server.settings())).endsWith(REMEDY + "diffie-hellman-group14-sha1");
        }
    }

    @Test
    void saysWhenNoSettingCanHelp() throws IOException {
        try (OpenSsh server = serverWith("MACs umac-64@openssh.com")) {
            assertThat(refusal(server.settings()))
                    .contains("only umac-64@openssh.com, which Bobbin does not support", "hmac-sha2-256")
                    .doesNotContain(ALLOW);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ssh-rsa1", "none", "+ssh-rsa", "umac-64@openssh.com"})
    void rejectsARequestIfTheSettingHasAnUnknownName(String name) {
        Map<String, String> settings = Map.of("url", "sftp://127.0.0.1", "username", "u", ALLOW, "aes128-ctr," + name);

        assertThatThrownBy(() -> IngestRig.onDisk(root, settings).admit())
                .isInstanceOf(JobException.class)
                .hasMessageContaining("bobbin.servers.partner.allow-algorithms names '" + name + "'")
                .hasMessageContaining("diffie-hellman-group14-sha1");
    }

    private static Map<String, String> withKey(OpenSsh server, String type) throws IOException {
        return new HashMap<>(
                server.settingsWith("private-key", server.newUserKey(type).toString()));
    }

    private IngestRig.Run pull(Path work, Map<String, String> settings) throws IOException {
        return IngestRig.onDisk(work, settings).run("sourcePath", root.toString());
    }

    private String refusal(Map<String, String> settings) {
        RemoteException refusal = catchThrowableOfType(RemoteException.class, () -> assertReads(settings));
        assertThat(refusal).as("the server's refusal").isNotNull();
        assertThat(refusal.isPassing()).isFalse();
        return refusal.getMessage();
    }

    /** The settings take the way that they take to a task on YARN. */
    private void assertReads(Map<String, String> settings) throws IOException {
        Credentials credentials = new Credentials();
        TestSettings.access(settings).addTo(credentials);
        ByteArrayOutputStream sink = new ByteArrayOutputStream();
        try (Connector connector = Connectors.to(ServerAccess.from(credentials));
                RemoteServer remote = connector.connect()) {
            remote.read(root.resolve("a").toString(), 0, CONTENT.length, sink);
        }
        assertThat(sink.toByteArray()).isEqualTo(CONTENT);
    }
}
