package dev.bobbin.model.state;

import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.result.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a batch of inputs changed. It is committed whole or not at all, and only then acted on. */
public final class Decisions {
    /** A job's state for the events topic. */
    public record Event(JobState job, Map<String, String> headers) {}

    /** A rejected request for the dead-letter topic. */
    public record DeadLetter(Command command, JobError error) {}

    private final Map<JobId, JobState> jobs = new LinkedHashMap<>();
    private final Set<JobId> forgotten = new LinkedHashSet<>();
    private final Map<JobId, Optional<EarlyCancel>> earlyCancels = new LinkedHashMap<>();
    private final Map<String, ReadMark> marks = new LinkedHashMap<>();
    private final List<Event> events = new ArrayList<>();
    private final List<JobState> results = new ArrayList<>();
    private final List<DeadLetter> deadLetters = new ArrayList<>();
    private final List<Verdict> verdicts = new ArrayList<>();

    /** The last state of each job that changed. */
    public Map<JobId, JobState> jobs() {
        return jobs;
    }

    /** Finished jobs whose retention is over; never one of {@link #jobs()}. */
    public Set<JobId> forgotten() {
        return forgotten;
    }

    /** Empty for one that is no longer waiting. */
    public Map<JobId, Optional<EarlyCancel>> earlyCancels() {
        return earlyCancels;
    }

    public Map<String, ReadMark> marks() {
        return marks;
    }

    public List<Event> events() {
        return events;
    }

    public List<JobState> results() {
        return results;
    }

    public List<DeadLetter> deadLetters() {
        return deadLetters;
    }

    public List<Verdict> verdicts() {
        return verdicts;
    }

    public boolean isEmpty() {
        return jobs.isEmpty()
                && forgotten.isEmpty()
                && earlyCancels.isEmpty()
                && marks.isEmpty()
                && events.isEmpty()
                && verdicts.isEmpty();
    }
}
