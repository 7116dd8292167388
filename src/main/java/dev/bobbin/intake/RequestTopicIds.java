package dev.bobbin.intake;

import dev.bobbin.kafka.LogStart;
import dev.bobbin.kafka.TopicIds;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.model.state.RecordKind;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * The id under which the ledger marks how far a request partition has been decided. It stays the same for the life of
 * the topic, even when an upgrade of the brokers gives the topic an id, or a record that is read again would run again.
 */
final class RequestTopicIds {
    private final TopicIds ids;
    private final LedgerView view;
    private final boolean onlyOneTopic;

    RequestTopicIds(TopicIds ids, LedgerView view, Topics topics) {
        this.ids = ids;
        this.view = view;
        this.onlyOneTopic = topics.byTenant().values().stream()
                        .mapToInt(own -> own.requests().size())
                        .sum()
                == 1;
    }

    String of(TopicPartition partition) {
        String suffix = "/" + partition.partition();
        String fromBroker = ids.fromBroker(partition);
        boolean hasId = !fromBroker.equals(TopicIds.NONE);
        if (hasId && view.find(RecordKind.READ_MARK, fromBroker + suffix).isPresent()) {
            return fromBroker;
        }
        Set<String> marks = view.all(RecordKind.READ_MARK).keySet();
        Optional<LogStart> known = marks.stream()
                .filter(mark -> mark.endsWith(suffix))
                .flatMap(mark -> LogStart.parse(mark.substring(0, mark.length() - suffix.length())).stream())
                .filter(start -> start.topic().equals(partition.topic()))
                .max(LogStart.BY_AGE);
        if (known.isPresent()) {
            LogStart now = ids.startOf(partition);
            if (known.get().isSameLogAs(now)) {
                return known.get().id();
            }
            return hasId ? fromBroker : now.following(known.get()).id();
        }
        // Release 0.1.0 kept one mark for all topics without an id. It is right only if there is one topic.
        if (onlyOneTopic && marks.contains(TopicIds.NONE + suffix)) {
            return TopicIds.NONE;
        }
        return hasId ? fromBroker : ids.startOf(partition).id();
    }
}
