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
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.apache.sshd.client.auth.password.UserAuthPasswordFactory;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.signature.BuiltinSignatures;
import org.apache.sshd.common.signature.Signature;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.core.CoreModuleProperties;

/** Logs in over SSH with the operator's settings alone: nothing is read from {@code ~/.ssh} or an agent. */
public final class SftpConnector implements Connector {
    // Strongest first. Every other type of key has one signature algorithm, which is always tried.
    @SuppressWarnings("deprecation") // DSA is only asked about here.
    private static final List<BuiltinSignatures> RSA_AND_DSA = Arrays.asList(
            BuiltinSignatures.rsaSHA512, BuiltinSignatures.rsaSHA256, BuiltinSignatures.rsa, BuiltinSignatures.dsa);

    // Room for several SSH packets. The library's default is just too small for one.
    private static final int SOCKET_READ_BYTES = 128 * 1024;

    private final ServerAccess access;
    private final List<KeyPair> identities;
    private final List<String> trusted;
    private final Algorithms algorithms;
    private final SshClient client = SshClient.setUpDefaultClient();
    private volatile boolean hasLoggedIn;

    public SftpConnector(ServerAccess access) throws RemoteException {
        this.access = access;
        this.identities = identities(access);
        this.trusted = Arrays.asList(access.find(Setting.HOST_KEY).orElse("").split(" ", -1));
        this.algorithms = new Algorithms(access);
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        client.setServerKeyVerifier((session, address, key) -> isTrusted(session, key));
        algorithms.applyTo(client);
        client.addSessionListener(Handshake.LISTENER);
        client.setUserAuthFactories(Arrays.asList(
                KeyLogin.factory(algorithms),
                UserAuthPasswordFactory.INSTANCE,
                UserAuthKeyboardInteractiveFactory.INSTANCE));
        CoreModuleProperties.IDLE_TIMEOUT.set(client, access.timeout());
        CoreModuleProperties.WINDOW_SIZE.set(client, SftpChannel.WINDOW);
        CoreModuleProperties.NIO2_READ_BUFFER_SIZE.set(client, SOCKET_READ_BYTES);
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
        Handshake.of(session).untrustedHostKey = key;
        return false;
    }

    /** A server has a host key of each of several types, and a fingerprint does not say which: each gets its turn. */
    @Override
    public RemoteServer connect() throws IOException {
        Set<String> offered = new LinkedHashSet<>();
        while (true) {
            Handshake handshake = new Handshake();
            try {
                return logIn(handshake);
            } catch (IOException e) {
                PublicKey key = handshake.untrustedHostKey;
                if (key == null) {
                    throw explain(e, handshake);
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

    private ClientSession open(Handshake handshake) throws IOException {
        return client.connect(access.get(Setting.USERNAME), access.host(), access.port(), handshake.asContext())
                .verify(access.timeout())
                .getSession();
    }

    private RemoteServer logIn(Handshake handshake) throws IOException {
        ClientSession session = open(handshake);
        try {
            identities.forEach(session::addPublicKeyIdentity);
            access.find(Setting.PASSWORD).ifPresent(session::addPasswordIdentity);
            session.auth().verify(access.timeout());
            hasLoggedIn = true;
            return new SftpConnection(access, new SftpChannel(session));
        } catch (IOException | RuntimeException e) {
            session.close(true);
            throw new IOException(e.getMessage(), e);
        }
    }

    private IOException explain(IOException fault, Handshake handshake) {
        Optional<String> mismatch = Optional.ofNullable(handshake.mismatch).flatMap(found -> found.explain(algorithms));
        if (mismatch.isPresent()) {
            return RemoteException.permanent("Cannot agree on SSH algorithms with " + access + ". " + mismatch.get());
        }
        for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
            if (cause instanceof SshException
                    && ((SshException) cause).getDisconnectCode()
                            == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE) {
                String remedy = signatureThatWouldWork(handshake)
                        .map(name -> "it accepts the key with the signature algorithm " + name
                                + ", which Bobbin does not try with this server by default. If the server cannot be"
                                + " updated, set " + algorithms.settingWith(Collections.singleton(name)))
                        .orElse(cause.getMessage() + ". Check " + access.setting(Setting.USERNAME)
                                + ", and its .password or .private-key.");
                return RemoteException.permanent("The " + access + " refused the login: " + remedy);
            }
        }
        return fault;
    }

    /**
     * A server refuses an unknown key and an unwanted signature algorithm in the same words. Asking which it was takes
     * a connection of its own: within the login, the questions would use up the tries that the password needs.
     */
    private Optional<String> signatureThatWouldWork(Handshake refused) {
        if (hasLoggedIn || !refused.serverTakesKeys || refused.signatureAccepted != null) {
            return Optional.empty();
        }
        List<NamedFactory<Signature>> untried = new ArrayList<>();
        for (BuiltinSignatures signature : RSA_AND_DSA) {
            String keyType = KeyUtils.getCanonicalKeyType(signature.getName());
            if (!refused.signaturesTried.contains(signature.getName())
                    && identities.stream().map(KeyUtils::getKeyType).anyMatch(keyType::equals)) {
                untried.add(signature);
            }
        }
        if (untried.isEmpty()) {
            return Optional.empty();
        }
        Handshake query = new Handshake(untried);
        try (ClientSession session = open(query)) {
            identities.forEach(session::addPublicKeyIdentity);
            session.auth().await(access.timeout());
        } catch (IOException | RuntimeException e) {
            // Without an answer, the plain refusal is reported.
        }
        return Optional.ofNullable(query.signatureAccepted);
    }

    @Override
    public void close() {
        client.close(true);
    }
}
