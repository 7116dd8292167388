package dev.bobbin.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bobbin.ledger.index.JobIndex;
import dev.bobbin.ledger.mail.HeldLetters;
import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.ledger.records.Format;
import dev.bobbin.ledger.records.LedgerRecord;
import dev.bobbin.ledger.records.RecordSource;
import dev.bobbin.ledger.records.StoredRecord;
import dev.bobbin.model.JobId;
import dev.bobbin.model.result.Verdict;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.Backlog;
import dev.bobbin.model.state.JobProgress;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.JobSummary;
import dev.bobbin.model.state.Maintenance;
import dev.bobbin.model.state.RecordKind;
import dev.bobbin.model.state.Snapshot;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The committed ledger, as far as this replica has read it. */
@Singleton
public final class LedgerView {
    /** A record with its place in the topic. {@code stored} is there if its bytes are at hand. */
    public record Placed(
            LedgerRecord record,
            long offset,
            int bytes,
            @Nullable StoredRecord stored) {}

    private final RecordSource source;
    private final JobIndex jobs;
    private final HeldLetters letters;
    private final Map<String, Object> records = new HashMap<>();
    private final Waiters<String, Verdict> verdicts = new Waiters<>();
    private final Waiters<JobId, JobId> endings = new Waiters<>();
    private final List<JobFollower> followers = new ArrayList<>();
    private volatile Checkpoint checkpoint = Checkpoint.START;
    private volatile long position;

    public LedgerView(RecordSource source) {
        this.source = source;
        this.jobs = new JobIndex(source);
        this.letters = new HeldLetters(source);
    }

    public JobIndex jobs() {
        return jobs;
    }

    public HeldLetters letters() {
        return letters;
    }

    public Backlog backlogOf(String tenant) {
        return jobs.occupancy().backlogOf(tenant).withLetters(letters.countOf(tenant));
    }

    public Checkpoint checkpoint() {
        return checkpoint;
    }

    /** The offset of the first record not yet applied. */
    public long position() {
        return position;
    }

    /** Call it before the ledger is read: a finished job is not told of again. */
    public synchronized void follow(JobFollower follower) {
        followers.add(follower);
    }

    public synchronized Snapshot snapshot() {
        return new Snapshot(jobs.active(), Map.copyOf(records), checkpoint.nextSequence());
    }

    public synchronized <V> Optional<V> find(RecordKind<V> kind, String name) {
        return Optional.ofNullable(records.get(kind.keyOf(name))).map(kind.type()::cast);
    }

    /** By name. */
    public synchronized <V> Map<String, V> all(RecordKind<V> kind) {
        return new Snapshot(List.of(), records, checkpoint.nextSequence()).all(kind);
    }

    /**
     * Whether an attempt is over for good. True can be trusted however stale this view is, so even a paused old leader
     * may kill or delete on the strength of it.
     */
    public synchronized boolean hasEnded(AttemptKey attempt) {
        return attempt.jobSequence() < checkpoint.nextSequence()
                && jobs.active(attempt.jobSequence())
                        .map(job -> job.attempts().size() > attempt.number()
                                || (job.attempts().size() == attempt.number() && job.phase() == Attempt.Phase.ENDED))
                        .orElse(true);
    }

    /** Applies a transaction that this replica has just committed; its reader then skips those records. */
    public synchronized void applyOwn(List<Placed> transaction) {
        for (Placed placed : transaction) {
            if (placed.offset >= position) {
                apply(placed);
            }
        }
        advanceTo(transaction.get(transaction.size() - 1).offset + 1);
    }

    public synchronized void applyRead(ConsumerRecord<byte[], byte[]> record) {
        if (record.offset() < position) {
            return;
        }
        Format.versionOf(record).ifPresent(version -> {
            byte[] json = record.value();
            StoredRecord stored = json == null ? null : new StoredRecord(record.offset(), version, json);
            LedgerRecord.parse(new String(record.key(), UTF_8), stored)
                    .ifPresent(
                            known -> apply(new Placed(known, record.offset(), json == null ? 0 : json.length, stored)));
        });
        position = record.offset() + 1;
    }

    synchronized void advanceTo(long offset) {
        position = Math.max(position, offset);
        notifyAll();
    }

    private void apply(Placed placed) {
        LedgerRecord record = placed.record;
        Object value = record.value();
        switch (record.kind()) {
            case LedgerRecord.JOB -> applyJob(placed);
            case LedgerRecord.PROGRESS -> {
                // Compaction can leave the progress of a job whose first record it has removed.
                if (value instanceof JobProgress progress) {
                    jobs.active(progress.sequence()).map(progress::appliedTo).ifPresent(this::putActive);
                }
            }
            case LedgerRecord.LETTER ->
                letters.put(record.key(), value == null ? OptionalLong.empty() : OptionalLong.of(placed.offset));
            case LedgerRecord.VERDICT -> {
                if (value instanceof Verdict verdict) {
                    verdicts.complete(verdict.callId(), verdict);
                }
            }
            case LedgerRecord.CHECKPOINT -> checkpoint = (Checkpoint) requireNonNull(value);
            case LedgerRecord.BARRIER -> {}
            default -> records.compute(record.key(), (key, before) -> value);
        }
        if (value instanceof Maintenance maintenance) {
            jobs.occupancy().set(maintenance);
        }
    }

    private void applyJob(Placed placed) {
        Object value = placed.record.value();
        if (value == null) {
            jobs.forget(placed.record.name());
        } else if (value instanceof JobState job && !job.status().isFinal()) {
            putActive(job);
        } else {
            JobSummary summary = value instanceof JobState job ? JobSummary.of(job) : (JobSummary) value;
            Optional.ofNullable(placed.stored).ifPresent(source::offer);
            jobs.putFinished(summary, placed.offset, placed.bytes);
            followers.forEach(follower -> follower.recorded(summary));
            endings.complete(summary.id(), summary.id());
        }
    }

    private void putActive(JobState job) {
        JobSummary summary = JobSummary.of(job);
        jobs.putActive(job, summary);
        followers.forEach(follower -> follower.recorded(summary));
    }

    /** Blocks until the view meets a condition, and says whether it did in time. */
    public synchronized boolean waitUntil(Predicate<LedgerView> condition, Duration timeout)
            throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (!condition.test(this)) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }

    /** Call it before sending the command. */
    public CompletableFuture<Verdict> verdictOn(String callId, Duration timeout) {
        return verdicts.add(callId).orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Completes as soon as the job has ended, or else when the time is up. */
    public CompletableFuture<JobId> endOf(JobId id, Duration timeout) {
        CompletableFuture<JobId> ending = endings.add(id);
        if (jobs.outline(id).filter(job -> !job.status().isFinal()).isEmpty()) {
            ending.complete(id);
        }
        return ending.completeOnTimeout(id, timeout.toMillis(), TimeUnit.MILLISECONDS);
    }
}
