package dev.bobbin.cluster.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.testing.TestHadoop;
import dev.bobbin.testing.ftp.TestCertificate;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.ssl.SSLFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hadoop's swebhdfs client, against a server whose certificate the JVM does not trust. */
class ClientKeyStoresTest {
    private static final char[] PASSWORD = TestCertificate.STORE_PASSWORD.toCharArray();

    @TempDir
    Path confDir;

    private Path store;
    private HttpsServer server;

    @BeforeEach
    void serve() throws IOException, GeneralSecurityException {
        store = TestCertificate.shared().keyStore();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(store.toFile(), PASSWORD), PASSWORD);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/webhdfs/v1", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("{\"boolean\": true}".getBytes(UTF_8));
            }
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void trustsWhatTheClustersFileNamesAndKeepsThatFileFromJobs() throws IOException {
        Hadoop hadoop = trusting(store);

        assertThat(createsAFolder(hadoop)).isTrue();
        assertThat(hadoop.privateLocations()).contains(Location.onDisk(confDir.resolve("ssl-client.xml")));
        assertThat(hadoop.confForCluster().get(SSLFactory.KEYSTORES_FACTORY_CLASS_KEY))
                .doesNotContain("bobbin");
    }

    @Test
    void fallsBackToTheJvmsTrustWhenTheStoreIsNotOnThisMachine() throws IOException, GeneralSecurityException {
        Hadoop hadoop = trusting(confDir.resolve("missing.jks"));

        // The KMS client does this, and fails if it does.
        SSLFactory factory = new SSLFactory(SSLFactory.Mode.CLIENT, hadoop.conf());
        factory.init();
        factory.destroy();
        assertThatThrownBy(() -> createsAFolder(hadoop)).isInstanceOf(SSLHandshakeException.class);
    }

    private Hadoop trusting(Path trustStore) throws IOException {
        Configuration ssl = new Configuration(false);
        ssl.set("ssl.client.truststore.location", trustStore.toString());
        ssl.set("ssl.client.truststore.password", TestCertificate.STORE_PASSWORD);
        try (OutputStream out = Files.newOutputStream(confDir.resolve("ssl-client.xml"))) {
            ssl.writeXml(out);
        }
        // The client turns the address into a name, which the certificate lacks.
        return TestHadoop.of(confDir, Map.of(SSLFactory.SSL_HOSTNAME_VERIFIER_KEY, "DEFAULT_AND_LOCALHOST"));
    }

    private boolean createsAFolder(Hadoop hadoop) throws IOException {
        Location folder =
                hadoop.locate("swebhdfs://127.0.0.1:" + server.getAddress().getPort() + "/folder");
        try (FileSystem fs = FileSystem.newInstance(folder.toPath().toUri(), hadoop.conf())) {
            return fs.mkdirs(folder.toPath());
        }
    }
}
