package dev.bobbin.tasks.ingest.sftp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bobbin.tasks.ingest.remote.Connector;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.ingest.remote.ServerAccess.Setting;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.AttributeRepository;
import org.apache.sshd.common.AttributeRepository.AttributeKey;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.cipher.BuiltinCiphers;
import org.apache.sshd.common.cipher.Cipher;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.signature.Signature;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.sftp.client.SftpClientFactory;

/** Logs in over SSH with the operator's settings alone: nothing is read from {@code ~/.ssh} or an agent. */
public final class SftpConnector implements Connector {
    private static final AttributeKey<AtomicReference<PublicKey>> UNTRUSTED = new AttributeKey<>();

    private final ServerAccess access;
    private final List<KeyPair> identities;
    private final List<String> trusted;
    private final SshClient client = SshClient.setUpDefaultClient();

    public SftpConnector(ServerAccess access) throws RemoteException {
        this.access = access;
        this.identities = identities(access);
        this.trusted = Arrays.asList(access.find(Setting.HOST_KEY).orElse("").split(" ", -1));
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        client.setServerKeyVerifier((session, address, key) -> isTrusted(session, key));
        // The library's first choice, ChaCha20, is plain Java. The JDK has processor instructions for AES.
        List<NamedFactory<Cipher>> ciphers = new ArrayList<>(client.getCipherFactories());
        ciphers.sort(Comparator.comparing(BuiltinCiphers.cc20p1305_openssh::equals));
        client.setCipherFactories(ciphers);
        CoreModuleProperties.IDLE_TIMEOUT.set(client, access.timeout());
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        CoreModuleProperties.SOCKET_KEEPALIVE.set(client, true);
        CoreModuleProperties.PASSWORD_PROMPTS.set(client, 1);
        CoreModuleProperties.PREFERRED_AUTHS.set(client, "publickey,password,keyboard-interactive");
        client.start();
    }

    private static List<KeyPair> identities(ServerAccess access) throws RemoteException {
        List<KeyPair> keys = new ArrayList<>();
        if (!access.find(Setting.PRIVATE_KEY).isPresent()) {
            return keys;
        }
        String problem = "it holds no key";
        try {
            Iterable<KeyPair> loaded = SecurityUtils.loadKeyPairIdentities(
                    null,
                    NamedResource.ofName("the file"),
                    new ByteArrayInputStream(access.get(Setting.PRIVATE_KEY).getBytes(ISO_8859_1)),
                    access.find(Setting.PASSPHRASE)
                            .map(FilePasswordProvider::of)
                            .orElse(FilePasswordProvider.EMPTY));
            if (loaded != null) {
                loaded.forEach(keys::add);
            }
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            // The message can quote the key.
            problem = e.getClass().getSimpleName();
        }
        if (keys.isEmpty()) {
            throw RemoteException.permanent("Cannot use " + access.setting(Setting.PRIVATE_KEY) + " (" + problem
                    + "). It must name an OpenSSH or PEM private key; an encrypted one also needs the right "
                    + access.setting(Setting.PASSPHRASE) + ".");
        }
        return keys;
    }

    private boolean isTrusted(ClientSession session, PublicKey key) {
        if (!access.isOn(Setting.VERIFY) || trusted.contains(KeyUtils.getFingerPrint(key))) {
            return true;
        }
        session.getConnectionContext().getAttribute(UNTRUSTED).set(key);
        return false;
    }

    /** A server has a host key of each of several types, and a fingerprint does not say which: each gets its turn. */
    @Override
    public RemoteServer connect() throws IOException {
        Set<String> offered = new LinkedHashSet<>();
        while (true) {
            AtomicReference<PublicKey> untrusted = new AtomicReference<>();
            try {
                return logIn(untrusted);
            } catch (IOException e) {
                PublicKey key = untrusted.get();
                if (key == null) {
                    throw explain(e);
                }
                if (!offered.add(KeyUtils.getFingerPrint(key) + " (" + KeyUtils.getKeyType(key) + ")")
                        || offered.size() > client.getSignatureFactories().size()) {
                    throw RemoteException.permanent("The host key of " + access + " is not trusted. It offers "
                            + String.join(", ", offered) + ". Once its operator has confirmed one, put that in "
                            + access.setting(Setting.HOST_KEY) + ".");
                }
                askLastFor(KeyUtils.getKeyType(key));
            }
        }
    }

    private synchronized void askLastFor(String keyType) {
        List<NamedFactory<Signature>> order = new ArrayList<>(client.getSignatureFactories());
        order.sort(Comparator.comparing(
                factory -> KeyUtils.getCanonicalKeyType(factory.getName()).equals(keyType)));
        client.setSignatureFactories(order);
    }

    private RemoteServer logIn(AtomicReference<PublicKey> untrusted) throws IOException {
        ClientSession session = client.connect(
                        access.get(Setting.USERNAME),
                        access.host(),
                        access.port(),
                        AttributeRepository.ofKeyValuePair(UNTRUSTED, untrusted))
                .verify(access.timeout())
                .getSession();
        try {
            identities.forEach(session::addPublicKeyIdentity);
            access.find(Setting.PASSWORD).ifPresent(session::addPasswordIdentity);
            session.auth().verify(access.timeout());
            return new SftpConnection(access, SftpClientFactory.instance().createSftpClient(session));
        } catch (IOException | RuntimeException e) {
            session.close(true);
            throw new IOException(e.getMessage(), e);
        }
    }

    private IOException explain(IOException fault) {
        for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
            if (cause instanceof SshException
                    && ((SshException) cause).getDisconnectCode()
                            == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE) {
                return RemoteException.permanent("The " + access + " refused the login: " + cause.getMessage()
                        + ". Check " + access.setting(Setting.USERNAME) + ", and its .password or .private-key.");
            }
        }
        return fault;
    }

    @Override
    public void close() {
        client.close(true);
    }
}
