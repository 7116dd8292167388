package dev.bobbin.decide;

import dev.bobbin.ledger.Entry;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.model.Json;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.Limits;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The real view over a compacted topic held in memory, so that a restart reads back what was serialized. */
final class MemoryLedger {
    private final Map<String, Object> compacted = new LinkedHashMap<>();
    private LedgerView view = new LedgerView();

    LedgerView view() {
        return view;
    }

    void commit(Decisions decisions, long nextCommand, long nextSequence) {
        List<Entry> entries = Entry.of(decisions, new Checkpoint("commands", nextCommand, nextSequence));
        for (Entry entry : entries) {
            compacted.remove(entry.key());
            if (entry.value() != null) {
                compacted.put(entry.key(), entry.value());
            }
        }
        view.applyOwn(entries.stream().map(Entry.Written::of).toList(), view.position());
    }

    Decider restart(Limits limits, Instant now) {
        view = new LedgerView();
        view.applyOwn(
                compacted.entrySet().stream()
                        .map(record -> Entry.parse(record.getKey(), Json.write(record.getValue())))
                        .map(Entry.Written::of)
                        .toList(),
                0);
        return new Decider(view.snapshot(), view.jobs(), limits, now);
    }
}
