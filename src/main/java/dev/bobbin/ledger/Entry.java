package dev.bobbin.ledger;

import static java.util.Objects.requireNonNull;

import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import dev.bobbin.model.result.Verdict;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.EarlyCancel;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.ReadMark;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One record of the ledger topic. A null value deletes its key. */
public sealed interface Entry {
    String key();

    @Nullable
    Object value();

    record OfJob(JobId id, @Nullable JobState value) implements Entry {
        @Override
        public String key() {
            return "job/" + id;
        }
    }

    record OfEarlyCancel(JobId target, @Nullable EarlyCancel value) implements Entry {
        @Override
        public String key() {
            return "cancel/" + target;
        }
    }

    record OfMark(String partition, ReadMark value) implements Entry {
        @Override
        public String key() {
            return "mark/" + partition;
        }
    }

    /** Verdicts share one key: they matter only to a replica that is waiting, and compaction clears them. */
    record OfVerdict(Verdict value) implements Entry {
        @Override
        public String key() {
            return "verdict";
        }
    }

    record OfCheckpoint(Checkpoint value) implements Entry {
        @Override
        public String key() {
            return "checkpoint";
        }
    }

    /** What a new dispatcher commits and then reads up to. */
    record Barrier(Instant value) implements Entry {
        @Override
        public String key() {
            return "barrier";
        }
    }

    /** An entry with the JSON of its value. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Written(Entry entry, byte @Nullable [] json) {
        public static Written of(Entry entry) {
            Object value = entry.value();
            return new Written(entry, value == null ? null : Json.write(value));
        }
    }

    static List<Entry> of(Decisions decisions, Checkpoint checkpoint) {
        List<Entry> entries = new ArrayList<>();
        decisions.forgotten().forEach(id -> entries.add(new OfJob(id, null)));
        decisions.jobs().forEach((id, job) -> entries.add(new OfJob(id, job)));
        decisions.earlyCancels().forEach((id, cancel) -> entries.add(new OfEarlyCancel(id, cancel.orElse(null))));
        decisions.marks().forEach((partition, mark) -> entries.add(new OfMark(partition, mark)));
        decisions.verdicts().forEach(verdict -> entries.add(new OfVerdict(verdict)));
        entries.add(new OfCheckpoint(checkpoint));
        return entries;
    }

    static Entry parse(String key, byte @Nullable [] json) {
        int slash = key.indexOf('/');
        String name = key.substring(slash + 1);
        return switch (slash < 0 ? key : key.substring(0, slash)) {
            case "job" -> new OfJob(new JobId(name), json == null ? null : Json.read(json, JobState.class));
            case "cancel" ->
                new OfEarlyCancel(new JobId(name), json == null ? null : Json.read(json, EarlyCancel.class));
            case "mark" -> new OfMark(name, Json.read(requireNonNull(json), ReadMark.class));
            case "verdict" -> new OfVerdict(Json.read(requireNonNull(json), Verdict.class));
            case "checkpoint" -> new OfCheckpoint(Json.read(requireNonNull(json), Checkpoint.class));
            case "barrier" -> new Barrier(Json.read(requireNonNull(json), Instant.class));
            default -> throw new IllegalStateException("The ledger holds an unknown key: " + Texts.quote(key));
        };
    }
}
