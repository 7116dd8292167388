package dev.bobbin.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.bobbin.ledger.index.JobIndex;
import dev.bobbin.ledger.records.Checkpoint;
import dev.bobbin.ledger.records.Format;
import dev.bobbin.model.JobId;
import dev.bobbin.model.result.Verdict;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.AttemptKey;
import dev.bobbin.model.state.EarlyCancel;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.ReadMark;
import dev.bobbin.model.state.Snapshot;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The committed ledger, as far as this replica has read it. */
@Singleton
public final class LedgerView {
    private final JobIndex jobs = new JobIndex();
    private final Map<JobId, EarlyCancel> earlyCancels = new HashMap<>();
    private final Map<String, ReadMark> marks = new HashMap<>();
    private final Waiters<String, Verdict> verdicts = new Waiters<>();
    private final Waiters<JobId, JobState> endings = new Waiters<>();
    private final List<Consumer<JobState>> followers = new ArrayList<>();
    private volatile Checkpoint checkpoint = Checkpoint.START;
    private volatile long position;

    public JobIndex jobs() {
        return jobs;
    }

    public Checkpoint checkpoint() {
        return checkpoint;
    }

    /** The offset of the first record not yet applied. */
    public long position() {
        return position;
    }

    /** Tells of every job that is known, and then of each change. The follower must be quick: the view waits for it. */
    public synchronized void follow(Consumer<JobState> follower) {
        jobs.forEach(follower);
        followers.add(follower);
    }

    public synchronized Snapshot snapshot() {
        return new Snapshot(jobs.active(), Map.copyOf(earlyCancels), Map.copyOf(marks), checkpoint.nextSequence());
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
    public synchronized void applyOwn(List<Entry.Written> entries, long lastOffset) {
        if (position <= lastOffset) {
            entries.forEach(written -> apply(written.entry(), written.json()));
            advanceTo(lastOffset + 1);
        }
    }

    synchronized void applyRead(ConsumerRecord<byte[], byte[]> record) {
        if (record.offset() >= position) {
            if (Format.isBobbins(record)) {
                apply(Entry.parse(new String(record.key(), UTF_8), record.value()), record.value());
            }
            position = record.offset() + 1;
        }
    }

    synchronized void advanceTo(long offset) {
        position = Math.max(position, offset);
        notifyAll();
    }

    private void apply(Entry entry, byte @Nullable [] json) {
        if (entry instanceof Entry.OfJob job) {
            JobState state = job.value();
            if (state == null) {
                jobs.forget(job.id());
            } else {
                jobs.put(state, requireNonNull(json));
                followers.forEach(follower -> follower.accept(state));
                if (state.status().isFinal()) {
                    endings.complete(job.id(), state);
                }
            }
        } else if (entry instanceof Entry.OfEarlyCancel cancel) {
            earlyCancels.compute(cancel.target(), (id, before) -> cancel.value());
        } else if (entry instanceof Entry.OfMark mark) {
            marks.put(mark.partition(), mark.value());
        } else if (entry instanceof Entry.OfVerdict verdict) {
            verdicts.complete(verdict.value().callId(), verdict.value());
        } else if (entry instanceof Entry.OfCheckpoint latest) {
            checkpoint = latest.value();
        }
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

    /** The job's final state as soon as it has one, or else its state when the time is up. */
    public CompletableFuture<JobState> endOf(JobState job, Duration timeout) {
        CompletableFuture<JobState> ending = endings.add(job.id());
        jobs.finished(job.id()).ifPresent(ending::complete);
        return ending.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(timedOut -> jobs.find(job.id()).orElse(job));
    }
}
