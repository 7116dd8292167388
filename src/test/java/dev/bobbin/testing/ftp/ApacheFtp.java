package dev.bobbin.testing.ftp;

import dev.bobbin.testing.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.ftpserver.ConnectionConfigFactory;
import org.apache.ftpserver.FtpServer;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.ftplet.FtpException;
import org.apache.ftpserver.listener.ListenerFactory;
import org.apache.ftpserver.ssl.SslConfigurationFactory;
import org.apache.ftpserver.usermanager.impl.BaseUser;
import org.apache.ftpserver.usermanager.impl.WritePermission;

/** Apache FtpServer. It has MLSD and MD5, trims commands, hides dot files and shows links as what they lead to. */
public final class ApacheFtp implements TestServer {
    private final Path root;
    private final FtpServer server;
    private final Map<String, String> settings = new HashMap<>(Map.of("username", USER, "password", PASSWORD));

    /** The scheme is {@code ftp}, {@code ftpes} or {@code ftps}. */
    public ApacheFtp(Path root, String scheme) throws IOException, GeneralSecurityException, FtpException {
        this.root = root;
        ListenerFactory listener = new ListenerFactory();
        listener.setServerAddress("127.0.0.1");
        listener.setPort(Ports.free());
        settings.put("url", scheme + "://127.0.0.1:" + listener.getPort());
        if (!scheme.equals("ftp")) {
            SslConfigurationFactory tls = new SslConfigurationFactory();
            tls.setKeystoreFile(TestCertificate.shared().keyStore().toFile());
            tls.setKeystorePassword(TestCertificate.STORE_PASSWORD);
            listener.setSslConfiguration(tls.createSslConfiguration());
            listener.setImplicitSsl(scheme.equals("ftps"));
            settings.put("certificate", TestCertificate.shared().certificate().toString());
        }
        BaseUser user = new BaseUser();
        user.setName(USER);
        user.setPassword(PASSWORD);
        user.setHomeDirectory(root.toString());
        user.setAuthorities(List.of(new WritePermission()));
        ConnectionConfigFactory connections = new ConnectionConfigFactory();
        connections.setMaxLogins(100);
        connections.setLoginFailureDelay(0);
        FtpServerFactory factory = new FtpServerFactory();
        factory.addListener("default", listener.createListener());
        factory.setConnectionConfig(connections.createConnectionConfig());
        factory.getUserManager().save(user);
        server = factory.createServer();
        server.start();
    }

    @Override
    public Map<String, String> settings() {
        return settings;
    }

    @Override
    public Path root() {
        return root;
    }

    @Override
    public void close() {
        server.stop();
    }
}
