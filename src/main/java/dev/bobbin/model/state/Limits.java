package dev.bobbin.model.state;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import java.time.Duration;
import java.util.Map;

/**
 * The operator's numbers that decisions depend on.
 *
 * @param maxWaiting how many of one tenant's jobs may be PENDING
 * @param maxWaitingBytes how much memory their requests may take
 * @param unknownIdWait how long an id that nobody has submitted yet is awaited
 * @param retryDelay the pause before a second attempt; it doubles for each further one
 */
public record Limits(
        int maxRunning,
        int maxWaiting,
        long maxWaitingBytes,
        Duration retention,
        Duration unknownIdWait,
        Duration retryDelay,
        Map<String, Integer> maxRunningByTenant) {

    /** The jobs of a tenant that this replica does not know wait for one that does. */
    public int maxRunningOf(String tenant) {
        return maxRunningByTenant.getOrDefault(tenant, 0);
    }

    public boolean isFull(Backlog backlog) {
        return backlog.jobs() >= maxWaiting || backlog.bytes() >= maxWaitingBytes;
    }

    public JobError tooManyJobs() {
        return new JobError(
                ErrorCode.TOO_MANY_JOBS,
                "The tenant's waiting jobs have reached its share of bobbin.max-waiting (" + maxWaiting + ") or"
                        + " bobbin.max-waiting-size. Send the request again later, or cancel some jobs.");
    }
}
