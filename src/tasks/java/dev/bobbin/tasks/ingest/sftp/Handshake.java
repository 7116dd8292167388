package dev.bobbin.tasks.ingest.sftp;

import java.security.PublicKey;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.AttributeRepository;
import org.apache.sshd.common.AttributeRepository.AttributeKey;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.common.signature.Signature;
import org.jspecify.annotations.Nullable;

/** What the library's threads learn during one try to log in. Its exceptions say too little to explain a failure. */
final class Handshake {
    private static final AttributeKey<Handshake> KEY = new AttributeKey<>();

    /** Belongs on the client, because negotiation can be over before {@code connect} has returned the session. */
    static final SessionListener LISTENER = new SessionListener() {
        @Override
        public void sessionNegotiationEnd(
                Session session,
                Map<KexProposalOption, String> ours,
                Map<KexProposalOption, String> theirs,
                Map<KexProposalOption, String> agreed,
                @Nullable Throwable failure) {
            if (failure != null) {
                of((ClientSession) session).mismatch = new Mismatch(ours, theirs);
            }
        }
    };

    /** If there are any, this is no login: it only asks whether the server would take the user's key with them. */
    final List<NamedFactory<Signature>> signaturesToAskAbout;

    final List<String> signaturesTried = new CopyOnWriteArrayList<>();
    volatile boolean serverTakesKeys;
    volatile @Nullable String signatureAccepted;
    volatile @Nullable PublicKey untrustedHostKey;
    volatile @Nullable Mismatch mismatch;

    Handshake() {
        this(Collections.emptyList());
    }

    Handshake(List<NamedFactory<Signature>> signaturesToAskAbout) {
        this.signaturesToAskAbout = signaturesToAskAbout;
    }

    static Handshake of(ClientSession session) {
        return session.getConnectionContext().getAttribute(KEY);
    }

    AttributeRepository asContext() {
        return AttributeRepository.ofKeyValuePair(KEY, this);
    }
}
