package dev.bobbin.decide;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.admission.Admission;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.ledger.records.Format;
import dev.bobbin.ledger.records.LedgerRecord;
import dev.bobbin.ledger.records.StoredRecord;
import dev.bobbin.model.Json;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.Limits;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The real view over a compacted topic held in memory, so that a restart and a fetch read back what was serialized. */
public final class MemoryLedger {
    private final Map<String, Long> latest = new HashMap<>();
    private final NavigableMap<Long, ConsumerRecord<byte[], byte[]>> log = new TreeMap<>();
    /** Of every tenant. */
    int heldLetters;

    private long end;
    private long bytesWritten;
    private LedgerView view = new LedgerView(this::at);

    public LedgerView view() {
        return view;
    }

    public long bytesWritten() {
        return bytesWritten;
    }

    public void commit(Decisions decisions, long nextCommand, long nextSequence) {
        List<LedgerRecord> records = new ArrayList<>(LedgerRecord.of(decisions));
        records.add(new LedgerRecord(LedgerRecord.CHECKPOINT, new Checkpoint("commands", nextCommand, nextSequence)));
        commit(records);
    }

    public void commit(List<LedgerRecord> records) {
        List<LedgerView.Placed> placed = new ArrayList<>();
        for (LedgerRecord record : records) {
            byte[] json = record.value() == null ? null : Json.write(record.value());
            placed.add(new LedgerView.Placed(
                    record, append(record.key(), json, Format.VERSION), json == null ? 0 : json.length, null));
        }
        view.applyOwn(placed);
    }

    /** Adds a record as another release wrote it. The view shows it once it is reopened. */
    public long append(String key, byte[] json, int version) {
        long offset = end++;
        Optional.ofNullable(latest.put(key, offset)).ifPresent(log::remove);
        if (json != null) {
            ConsumerRecord<byte[], byte[]> record =
                    new ConsumerRecord<>("ledger", 0, offset, key.getBytes(UTF_8), json);
            record.headers().add(Format.HEADER, String.valueOf(version).getBytes(UTF_8));
            log.put(offset, record);
            bytesWritten += json.length;
        }
        return offset;
    }

    public LedgerView reopen() {
        view = new LedgerView(this::at);
        log.values().forEach(view::applyRead);
        return view;
    }

    public Decider restart(Limits limits, Instant now) {
        return restart(ToyTypes.ADMISSION, limits, now);
    }

    public Decider restart(Admission admission, Limits limits, Instant now) {
        reopen();
        return new Decider(
                view.snapshot(),
                view.jobs(),
                tenant -> heldLetters,
                admission::isRepeat,
                admission.filling(),
                limits,
                now);
    }

    private Optional<StoredRecord> at(long offset) {
        return Optional.ofNullable(log.get(offset))
                .map(record -> new StoredRecord(offset, Format.versionOf(record).orElseThrow(), record.value()));
    }
}
