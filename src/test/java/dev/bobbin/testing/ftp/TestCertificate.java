package dev.bobbin.testing.ftp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A self-signed certificate for 127.0.0.1, made once for this JVM. */
public record TestCertificate(Path keyStore, Path certificate, Path key) {
    public static final String STORE_PASSWORD = "changeit";

    private static TestCertificate shared;

    public static synchronized TestCertificate shared() throws IOException, GeneralSecurityException {
        if (shared == null) {
            Path folder = ServerFiles.newFolder("tls");
            Path store = folder.resolve("server.p12");
            List<String> command = new ArrayList<>(
                    List.of(System.getProperty("java.home") + "/bin/keytool", "-keystore", store.toString()));
            command.addAll(Splitter.on(' ')
                    .splitToList("-genkeypair -alias server -keyalg RSA -keysize 2048 -dname CN=bobbin-test"
                            + " -ext san=ip:127.0.0.1,dns:ftp.test -validity 2 -storepass " + STORE_PASSWORD));
            Process keytool =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
            assertThat(keytool.onExit().join().exitValue()).as(output).isZero();
            KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
            shared = new TestCertificate(
                    store,
                    pem(
                            folder.resolve("server.crt"),
                            "CERTIFICATE",
                            keys.getCertificate("server").getEncoded()),
                    pem(
                            folder.resolve("server.key"),
                            "PRIVATE KEY",
                            keys.getKey("server", STORE_PASSWORD.toCharArray()).getEncoded()));
        }
        return shared;
    }

    private static Path pem(Path file, String label, byte[] content) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return Files.writeString(file, "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n");
    }
}
