package dev.bobbin.dispatch;

import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.kafka.LogStart;
import dev.bobbin.kafka.TopicIds;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.ledger.records.Format;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.RecordKind;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.clients.producer.KafkaProducer;

/** Which installation this is, and which commands topic it reads. Topic ids say so, if the brokers have them. */
final class Identities {
    private static final String ID = "id";

    private final KafkaClients kafka;
    private final TopicIds ids;
    private final Topics topics;
    private final LedgerView view;

    Identities(KafkaClients kafka, Topics topics, LedgerView view) {
        this.kafka = kafka;
        this.ids = new TopicIds(kafka);
        this.topics = topics;
        this.view = view;
    }

    /** The ledger topic's id, or else a random one that the ledger keeps. Commit {@code changes} before using it. */
    String installation(Decisions changes) {
        Optional<String> kept = view.find(RecordKind.INSTALLATION, ID);
        String id = kept.orElseGet(() -> ids.fromBroker(topics.ledger()));
        if (!id.equals(TopicIds.NONE)) {
            return id;
        }
        // Release 0.1.0 tagged applications with the missing id, and they can be followed only by that tag.
        boolean inUse =
                view.jobs().active().stream().anyMatch(job -> !job.attempts().isEmpty());
        String chosen = inUse ? id : UUID.randomUUID().toString().replace("-", "");
        changes.put(RecordKind.INSTALLATION, ID, chosen);
        return chosen;
    }

    /** Where the last dispatcher stopped, or the start of the commands topic if that has been made again since. */
    Checkpoint resumed() {
        Checkpoint last = view.checkpoint();
        String id = commandsId();
        boolean same = isOfTheCommandsTopic(last);
        return new Checkpoint(id, same ? last.nextCommandOffset() : 0, last.nextSequence());
    }

    boolean isOfTheCommandsTopic(Checkpoint checkpoint) {
        return ids.isStill(topics.commands(), checkpoint.commandsTopicId(), checkpoint.nextCommandOffset());
    }

    private String commandsId() {
        String id = ids.fromBroker(topics.commands());
        if (!id.equals(TopicIds.NONE)) {
            return id;
        }
        LogStart start = ids.startOf(topics.commands());
        if (start.timestamp() >= 0) {
            return start.id();
        }
        // An empty topic looks like any other. A record without an envelope, which every reader skips, tells them
        // apart.
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of())) {
            KafkaClients.get(producer.send(Format.record(topics.commands(), null, null)));
        }
        return ids.startOf(topics.commands()).id();
    }
}
