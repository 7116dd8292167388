package dev.bobbin.tasks.ingest.sftp;

import java.util.Set;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKey;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.kex.extension.DefaultClientKexExtensionHandler;
import org.apache.sshd.common.util.buffer.Buffer;

/**
 * Logs in with the user's key. The library gives a key up once the server refuses it with a signature algorithm that
 * the server has announced. But OpenSSH 9.2 announces all that it was built with, even if it is set to take only
 * {@code ssh-rsa}, so this goes on to those that the operator allows.
 */
final class KeyLogin extends UserAuthPublicKey {
    private final Algorithms algorithms;
    private final Handshake handshake;

    private KeyLogin(Algorithms algorithms, Handshake handshake) {
        this.algorithms = algorithms;
        this.handshake = handshake;
    }

    static UserAuthPublicKeyFactory factory(Algorithms algorithms) {
        return new UserAuthPublicKeyFactory() {
            @Override
            public UserAuthPublicKey createUserAuth(ClientSession session) {
                Handshake handshake = Handshake.of(session);
                return handshake.signaturesToAskAbout.isEmpty()
                        ? new KeyLogin(algorithms, handshake)
                        : new KeyQuery(handshake);
            }
        };
    }

    @Override
    protected boolean sendAuthDataRequest(ClientSession session, String service) throws Exception {
        handshake.serverTakesKeys = true;
        Set<String> announced = session.getAttribute(DefaultClientKexExtensionHandler.SERVER_ALGORITHMS);
        if (chosenAlgorithm != null && announced != null && announced.contains(chosenAlgorithm)) {
            currentAlgorithms.removeIf(name -> !algorithms.isAllowed(name));
            // Makes the library forget the refusal.
            chosenAlgorithm = null;
        }
        boolean sent = super.sendAuthDataRequest(session, service);
        if (sent) {
            handshake.signaturesTried.add(chosenAlgorithm);
        }
        return sent;
    }

    @Override
    protected boolean processAuthDataRequest(ClientSession session, String service, Buffer buffer) throws Exception {
        handshake.signatureAccepted = chosenAlgorithm;
        return super.processAuthDataRequest(session, service, buffer);
    }
}
