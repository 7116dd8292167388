package dev.bobbin.tasks.ingest.sftp;

import org.apache.sshd.client.auth.pubkey.UserAuthPublicKey;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.util.buffer.Buffer;

/**
 * Asks with which signature algorithm the server would take the user's key, then hangs up. The question carries no
 * signature (RFC 4252, section 7), so it can name an algorithm that is not allowed.
 */
final class KeyQuery extends UserAuthPublicKey {
    private final Handshake handshake;

    KeyQuery(Handshake handshake) {
        super(handshake.signaturesToAskAbout);
        this.handshake = handshake;
    }

    @Override
    protected boolean sendAuthDataRequest(ClientSession session, String service) throws Exception {
        // Makes the library go on to the next algorithm, whatever the server has announced.
        chosenAlgorithm = null;
        if (!super.sendAuthDataRequest(session, service)) {
            // Returning false would start a login by another method.
            session.close(true);
        }
        return true;
    }

    @Override
    protected boolean processAuthDataRequest(ClientSession session, String service, Buffer buffer) {
        if (buffer.getUByte() == SshConstants.SSH_MSG_USERAUTH_PK_OK) {
            handshake.signatureAccepted = chosenAlgorithm;
        }
        session.close(true);
        return true;
    }
}
