package dev.bobbin.ledger.mail;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What this replica knows of the topics that letters go to. It outlives the dispatcher's terms. */
public final class TopicTrust {
    private final Map<Mailbox, Boolean> takesWrites = new ConcurrentHashMap<>();

    void doubt(Mailbox mailbox) {
        takesWrites.put(mailbox, false);
    }

    void prove(Mailbox mailbox) {
        takesWrites.put(mailbox, true);
    }

    boolean isInDoubt(Mailbox mailbox) {
        return !takesWrites.getOrDefault(mailbox, true);
    }

    /** Letters that another replica held need proof too, though this one has no doubt of its own. */
    boolean isProven(Mailbox mailbox) {
        return takesWrites.getOrDefault(mailbox, false);
    }

    /** For a new term: another dispatcher may have learnt more in between. */
    public void dropProofs() {
        takesWrites.values().removeIf(Boolean::booleanValue);
    }
}
