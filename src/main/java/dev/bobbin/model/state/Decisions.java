package dev.bobbin.model.state;

import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.result.Verdict;
import dev.bobbin.model.schedule.Skip;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a batch of inputs changed. It is committed whole or not at all, and only then acted on. */
public final class Decisions {
    /**
     * A job's state for the events topic.
     *
     * @param onlyProgress whether the next such event makes it needless
     */
    public record Event(JobState job, List<Wait> waits, Map<String, String> headers, boolean onlyProgress) {}

    /** Times that a template's schedule has given no run. */
    public record Skipped(JobId template, Skip skip) {}

    /** A rejected request for the dead-letter topic. */
    public record DeadLetter(Command command, JobError error) {}

    /** An answer for a reply topic. The body is written as JSON. */
    public record Reply(
            String tenant,
            AwaitedReplies.Recipient recipient,
            @Nullable JobId job,
            Object body) {}

    /** A line for the log that says who did what. If it is about a job, the text follows "Job ID". */
    public record Note(@Nullable JobId job, String text) {
        /** For example "was cancelled by ann". */
        public static Note of(@Nullable JobId job, String deed, @Nullable String sender) {
            return new Note(job, deed + " by " + (sender == null ? "an unauthenticated caller" : sender));
        }
    }

    private final Map<JobId, JobState> jobs = new LinkedHashMap<>();
    private final Set<JobId> arrived = new HashSet<>();
    private final Set<JobId> refilled = new HashSet<>();
    private final List<Skipped> skips = new ArrayList<>();
    private final Set<JobId> forgotten = new LinkedHashSet<>();
    private final Map<String, Optional<Object>> records = new LinkedHashMap<>();
    private final List<Event> events = new ArrayList<>();
    private final List<JobState> results = new ArrayList<>();
    private final List<DeadLetter> deadLetters = new ArrayList<>();
    private final List<Verdict> verdicts = new ArrayList<>();
    private final List<Reply> replies = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();

    /** Records a job's new state, and its result if it has ended. */
    public void put(JobState job, boolean isNew) {
        jobs.put(job.id(), job);
        forgotten.remove(job.id());
        if (isNew) {
            arrived.add(job.id());
        }
        if (job.status().isFinal()) {
            results.add(job);
        }
    }

    /** Has the whole job written again, because its request has changed. */
    public void refilled(JobId job) {
        refilled.add(job);
    }

    public boolean isRefilled(JobId job) {
        return refilled.contains(job);
    }

    public void add(Skipped skipped) {
        skips.add(skipped);
    }

    public List<Skipped> skips() {
        return Collections.unmodifiableList(skips);
    }

    /** Null deletes the record. */
    public <V> void put(RecordKind<V> kind, String name, @Nullable V value) {
        records.put(kind.keyOf(name), Optional.ofNullable(value));
    }

    public void forget(JobId finished) {
        if (!jobs.containsKey(finished)) {
            forgotten.add(finished);
        }
    }

    public void add(Event event) {
        events.add(event);
    }

    public void add(DeadLetter letter) {
        deadLetters.add(letter);
    }

    public void add(Verdict verdict) {
        verdicts.add(verdict);
    }

    public void add(Reply reply) {
        replies.add(reply);
    }

    public void add(Note note) {
        notes.add(note);
    }

    /** The last state of each job that changed. */
    public Map<JobId, JobState> jobs() {
        return Collections.unmodifiableMap(jobs);
    }

    /** Whether the ledger has yet to hear of the job. */
    public boolean isNew(JobId job) {
        return arrived.contains(job);
    }

    /** Finished jobs whose retention is over; never one of {@link #jobs()}. */
    public Set<JobId> forgotten() {
        return Collections.unmodifiableSet(forgotten);
    }

    /** By key, and empty for one that is deleted. */
    public Map<String, Optional<Object>> records() {
        return Collections.unmodifiableMap(records);
    }

    public List<Event> events() {
        return Collections.unmodifiableList(events);
    }

    public List<JobState> results() {
        return Collections.unmodifiableList(results);
    }

    public List<DeadLetter> deadLetters() {
        return Collections.unmodifiableList(deadLetters);
    }

    public List<Verdict> verdicts() {
        return Collections.unmodifiableList(verdicts);
    }

    public List<Reply> replies() {
        return Collections.unmodifiableList(replies);
    }

    public List<Note> notes() {
        return Collections.unmodifiableList(notes);
    }

    public boolean isEmpty() {
        return jobs.isEmpty()
                && forgotten.isEmpty()
                && records.isEmpty()
                && events.isEmpty()
                && verdicts.isEmpty()
                && replies.isEmpty()
                && notes.isEmpty();
    }
}
