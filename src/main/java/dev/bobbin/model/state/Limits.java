package dev.bobbin.model.state;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The operator's numbers that decisions depend on. Every judgement of whether a request still fits is made here.
 *
 * @param maxWaiting how many of one tenant's jobs may be PENDING, and how many of its letters may be held
 * @param maxWaitingBytes how much heap those jobs may take
 * @param maxRememberedBytes how much heap the index of one tenant's jobs may take
 * @param unknownIdWait how long an id that nobody has submitted yet is awaited
 * @param retryDelay the pause before a second attempt; it doubles for each further one
 */
public record Limits(
        int maxRunning,
        int maxWaiting,
        long maxWaitingBytes,
        long maxRememberedBytes,
        Duration retention,
        Duration unknownIdWait,
        Duration retryDelay,
        Map<String, Integer> maxRunningByTenant) {
    /** Of one tenant. They hold no slot, but each holds its whole outcome in memory. */
    public static final int MAX_STUCK_JOBS = 50;

    private static final long BYTES_OF_THE_LARGEST_JOB = 4 << 20;
    private static final int MAX_REJECTIONS = 20_000;
    private static final int BYTES_OF_A_REJECTION = 1_000;

    /** The jobs of a tenant that this replica does not know wait for one that does. */
    public int maxRunningOf(String tenant) {
        return maxRunningByTenant.getOrDefault(tenant, 0);
    }

    /** While it is, REST turns new jobs away, and Kafka's wait in their topic. */
    public boolean isFull(Backlog backlog) {
        return backlog.jobs() >= maxWaiting || backlog.bytes() >= maxWaitingBytes || refusesLetters(backlog);
    }

    /** Then even a repeat or a rejection would add to what is held. */
    public boolean refusesLetters(Backlog backlog) {
        return backlog.letters() >= Math.max(maxWaiting, MAX_REJECTIONS);
    }

    /** Whether intake may fill a backlog this far, to reach a request that will empty it. */
    public boolean mayStretchTo(Backlog backlog) {
        return backlog.bytes() <= maxWaitingBytes + maxWaitingBytes / 4 + BYTES_OF_THE_LARGEST_JOB
                && !refusesLetters(backlog);
    }

    /** The last bound, for requests that have been acknowledged: beyond it they are rejected. */
    public Optional<JobError> refusalOf(Backlog backlog, long rememberedBytes) {
        if (rememberedBytes >= maxRememberedBytes) {
            return Optional.of(new JobError(
                    ErrorCode.TOO_MANY_JOBS,
                    "The tenant's remembered jobs fill its share of bobbin.max-remembered-size. Send the request again"
                            + " once some have passed bobbin.retention, or ask the operator for a larger heap."));
        }
        return backlog.bytes() > maxWaitingBytes + maxWaitingBytes / 2 + 2 * BYTES_OF_THE_LARGEST_JOB
                ? Optional.of(tooManyJobs(backlog))
                : Optional.empty();
    }

    /** The part of its share that a tenant uses, by the name of each setting. From 1 on, new jobs wait or are refused. */
    public Map<String, Double> usage(Backlog backlog, long rememberedBytes) {
        return new TreeMap<>(Map.of(
                "max-waiting", (double) backlog.jobs() / maxWaiting,
                "max-waiting-size", (double) backlog.bytes() / maxWaitingBytes,
                "max-remembered-size", (double) rememberedBytes / maxRememberedBytes));
    }

    /** How much heap one tenant's templates may take. Their histories may take as much again. */
    public long maxTemplateBytes() {
        return maxRememberedBytes / 8;
    }

    /** How many of a tenant's rejections are remembered. No back-pressure bounds those. */
    public int maxRejections() {
        return (int) Math.min(MAX_REJECTIONS, maxRememberedBytes / 4 / BYTES_OF_A_REJECTION);
    }

    public JobError tooManyJobs(Backlog backlog) {
        return new JobError(
                ErrorCode.TOO_MANY_JOBS,
                refusesLetters(backlog)
                        ? "One of the tenant's topics has refused " + backlog.letters() + " results or events. Send the"
                                + " request again once the operator has mended it; the service's log names it."
                        : "The tenant's waiting jobs have reached its share of bobbin."
                                + (backlog.jobs() >= maxWaiting
                                        ? "max-waiting (" + maxWaiting + ")"
                                        : "max-waiting-size")
                                + ". Send the request again later, or cancel some jobs.");
    }
}
