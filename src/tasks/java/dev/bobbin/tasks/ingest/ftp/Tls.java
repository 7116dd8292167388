package dev.bobbin.tasks.ingest.ftp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.ingest.remote.ServerAccess.Setting;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** TLS for one control connection and its data connections, which resume its session and no other's. */
final class Tls {
    static {
        // The JDK discards a TLS 1.2 ticket that lives as long as vsftpd's, and then cannot resume the session. Without
        // tickets, sessions are resumed by their ids. There is no such switch for one context alone.
        System.getProperties().putIfAbsent("jdk.tls.client.enableSessionTicketExtension", "false");
    }

    private final SSLContext context;
    private final String peerName;

    Tls(ServerAccess access) throws RemoteException {
        peerName = access.find(Setting.CERTIFICATE_NAME).orElse(access.host());
        try {
            context = SSLContext.getInstance("TLS");
            context.init(null, trust(access), null);
        } catch (GeneralSecurityException | IOException e) {
            throw RemoteException.permanent(
                    access.setting(Setting.CERTIFICATE) + " must name a file of PEM certificates: " + e.getMessage());
        }
    }

    /** Null stands for the JVM's own authorities. */
    private static TrustManager @Nullable [] trust(ServerAccess access) throws GeneralSecurityException, IOException {
        if (!access.isOn(Setting.VERIFY)) {
            return new TrustManager[] {new AnyCertificate()};
        }
        Optional<String> pem = access.find(Setting.CERTIFICATE);
        if (!pem.isPresent()) {
            return null;
        }
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        InputStream in = new ByteArrayInputStream(pem.get().getBytes(ISO_8859_1));
        for (Certificate certificate : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
            trusted.setCertificateEntry("trusted-" + trusted.size(), certificate);
        }
        if (trusted.size() == 0) {
            throw new GeneralSecurityException("it holds none");
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(trusted);
        return factory.getTrustManagers();
    }

    SSLSocket secure(Socket plain) throws IOException {
        SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket(plain, peerName, plain.getPort(), true);
        // Also when nothing is verified: without it the JDK resumes no session that lacks the extended master secret.
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    /**
     * Servers demand that a data connection resumes the control connection's session. The JDK finds a session by host
     * and port, so this socket reports the control port as its own.
     */
    static Socket dataSocket(int controlPort) {
        return new Socket() {
            @Override
            public int getPort() {
                return controlPort;
            }
        };
    }
}
