package dev.bobbin.ledger.mail;

import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.records.LedgerRecord;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;

/** One of the topics that a tenant reads. It is known by its purpose, so that a held letter follows a renamed topic. */
public record Mailbox(String tenant, Kind kind) {
    /** What it takes. */
    public enum Kind {
        RESULTS,
        EVENTS,
        DEAD_LETTERS
    }

    /** Empty if the tenant is not in this replica's settings. */
    public Optional<String> topicIn(Topics topics) {
        return Optional.ofNullable(topics.byTenant().get(tenant)).map(own -> switch (kind) {
            case RESULTS -> own.results();
            case EVENTS -> own.events();
            case DEAD_LETTERS -> own.deadLetter();
        });
    }

    String newKey() {
        return String.join(
                "/", LedgerRecord.LETTER, tenant, kind.name(), UUID.randomUUID().toString());
    }

    /** Empty for a kind that a later release has added. */
    static Optional<Mailbox> inKey(String key) {
        String[] parts = key.split("/", -1);
        return Arrays.stream(Kind.values())
                .filter(kind -> kind.name().equals(parts[2]))
                .findFirst()
                .map(kind -> new Mailbox(parts[1], kind));
    }
}
