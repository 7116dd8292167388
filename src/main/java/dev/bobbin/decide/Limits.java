package dev.bobbin.decide;

import java.time.Duration;

/**
 * The operator's numbers that decisions depend on.
 *
 * @param maxWaiting how many jobs may be PENDING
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
        Duration retryDelay) {

    public boolean isFull(Backlog backlog) {
        return backlog.jobs() >= maxWaiting || backlog.bytes() >= maxWaitingBytes;
    }
}
