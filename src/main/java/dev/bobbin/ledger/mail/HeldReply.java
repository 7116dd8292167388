package dev.bobbin.ledger.mail;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.bobbin.ledger.records.LedgerRecord;
import dev.bobbin.model.request.ReplyAddress;
import dev.bobbin.model.state.Decisions;
import java.time.Instant;
import java.util.UUID;

/** The place of a reply in the ledger. Its key is {@code letter/TENANT/REPLY/TOPIC/PARTITION/TIME/ID}. */
record HeldReply(String key, long offset) {
    private static final String KIND = "REPLY";
    private static final String ANY_PARTITION = "any";

    /** Replies that succeed or fail together. */
    record Route(String tenant, ReplyAddress address) {}

    static String newKey(Decisions.Reply reply, Instant now) {
        ReplyAddress address = reply.recipient().address();
        return Joiner.on('/')
                .useForNull(ANY_PARTITION)
                .join(
                        LedgerRecord.LETTER,
                        reply.tenant(),
                        KIND,
                        address.topic(),
                        address.partition(),
                        now.toEpochMilli(),
                        UUID.randomUUID());
    }

    static boolean isKey(String letterKey) {
        return part(letterKey, 2).equals(KIND);
    }

    Route route() {
        return new Route(part(key, 1), new ReplyAddress(part(key, 3), Ints.tryParse(part(key, 4))));
    }

    Instant time() {
        return Instant.ofEpochMilli(Long.parseLong(part(key, 5)));
    }

    private static String part(String key, int index) {
        return Splitter.on('/').splitToList(key).get(index);
    }
}
