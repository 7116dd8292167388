package dev.bobbin.testing.ftp;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.command.Command;
import org.apache.sshd.sftp.server.SftpSubsystem;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** Apache MINA's SFTP server, with two host keys as real servers have. Its settings trust the Ed25519 one. */
public final class MinaSftp implements TestServer {
    private final Path root;
    private final SshServer server = SshServer.setUpDefaultServer();
    private final KeyPair hostKey = KeyUtils.generateKeyPair(KeyPairProvider.SSH_ED25519, 256);
    private final KeyPair userKey = KeyUtils.generateKeyPair(KeyPairProvider.SSH_ED25519, 256);

    public MinaSftp(Path root) throws IOException, GeneralSecurityException {
        this.root = root;
        server.setHost("127.0.0.1");
        server.setKeyPairProvider(
                KeyPairProvider.wrap(KeyUtils.generateKeyPair(KeyPairProvider.ECDSA_SHA2_NISTP256, 256), hostKey));
        server.setPasswordAuthenticator((user, password, session) -> user.equals(USER) && password.equals(PASSWORD));
        server.setPublickeyAuthenticator((user, key, session) -> KeyUtils.compareKeys(key, userKey.getPublic()));
        server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
        server.setFileSystemFactory(new VirtualFileSystemFactory(root));
        server.start();
    }

    public PublicKey hostKey() {
        return hostKey.getPublic();
    }

    public KeyPair userKey() {
        return userKey;
    }

    public int port() {
        return server.getPort();
    }

    /** Later sessions name the server as this product, and answer each read with at most so many bytes. */
    public void imitate(String product, int longestRead) {
        CoreModuleProperties.SERVER_IDENTIFICATION.set(server, product);
        server.setSubsystemFactories(List.of(new SftpSubsystemFactory() {
            @Override
            public Command createSubsystem(ChannelSession channel) {
                return new SftpSubsystem(channel, this) {
                    @Override
                    protected int doRead(
                            int id,
                            String handle,
                            long offset,
                            int length,
                            byte[] data,
                            int at,
                            AtomicReference<Boolean> eof)
                            throws IOException {
                        return super.doRead(id, handle, offset, Math.min(length, longestRead), data, at, eof);
                    }
                };
            }
        }));
    }

    @Override
    public Map<String, String> settings() {
        return Map.of(
                "url",
                "sftp://127.0.0.1:" + port(),
                "username",
                USER,
                "password",
                PASSWORD,
                "host-key",
                KeyUtils.getFingerPrint(hostKey()));
    }

    @Override
    public Path root() {
        return root;
    }

    @Override
    public void close() throws IOException {
        server.stop(true);
    }
}
