package dev.bobbin.ledger.records;

import dev.bobbin.model.Json;
import dev.bobbin.model.result.Verdict;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobProgress;
import dev.bobbin.model.state.RecordKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One record of the ledger topic. A null value deletes its key. */
public record LedgerRecord(String key, @Nullable Object value) {
    /** The whole job, written when it arrives and when it ends. */
    public static final String JOB = "job";
    /** What has changed in an active job since it arrived. */
    public static final String PROGRESS = "progress";

    public static final String LETTER = "letter";
    /** Verdicts share one key: they matter only to a replica that is waiting, and compaction clears them. */
    public static final String VERDICT = "verdict";

    public static final String CHECKPOINT = "checkpoint";
    /** What a new dispatcher commits and then reads up to. */
    public static final String BARRIER = "barrier";

    /** The checkpoint, which ends every transaction, is not among them. */
    public static List<LedgerRecord> of(Decisions decisions) {
        List<LedgerRecord> records = new ArrayList<>();
        decisions.forgotten().forEach(id -> records.add(new LedgerRecord(JOB + "/" + id, null)));
        decisions.jobs().forEach((id, job) -> {
            boolean ended = job.status().isFinal();
            if (ended || decisions.isNew(id) || decisions.isRefilled(id)) {
                records.add(new LedgerRecord(JOB + "/" + id, job));
            }
            if (!decisions.isNew(id)) {
                records.add(new LedgerRecord(PROGRESS + "/" + id, ended ? null : JobProgress.of(job)));
            }
        });
        decisions.records().forEach((key, value) -> records.add(new LedgerRecord(key, value.orElse(null))));
        decisions.verdicts().forEach(verdict -> records.add(new LedgerRecord(VERDICT, verdict)));
        return records;
    }

    /**
     * Reads what a replica keeps of a record. Of a finished job that is its {@link JobSummary}, and of a letter only that
     * it is there. It is empty for a kind that this release does not know.
     */
    public static Optional<LedgerRecord> parse(String key, @Nullable StoredRecord stored) {
        LedgerRecord deleted = new LedgerRecord(key, null);
        if (stored == null) {
            return Optional.of(deleted);
        }
        Optional<?> value =
                switch (deleted.kind()) {
                    case JOB ->
                        Optional.of(Skim.ofFinished(stored.json())
                                .map(Object.class::cast)
                                .orElseGet(stored::asJob));
                    case PROGRESS -> Optional.of(Json.read(stored.json(), JobProgress.class));
                    case LETTER -> Optional.of(key);
                    case VERDICT -> Optional.of(Json.read(stored.json(), Verdict.class));
                    case CHECKPOINT -> Optional.of(Json.read(stored.json(), Checkpoint.class));
                    default -> RecordKind.withPrefix(deleted.kind()).map(kind -> Json.read(stored.json(), kind.type()));
                };
        return value.map(known -> new LedgerRecord(key, known));
    }

    public String kind() {
        int slash = key.indexOf('/');
        return slash < 0 ? key : key.substring(0, slash);
    }

    /** The key without its kind. */
    public String name() {
        return key.substring(key.indexOf('/') + 1);
    }
}
