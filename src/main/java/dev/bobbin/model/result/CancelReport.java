package dev.bobbin.model.result;

import dev.bobbin.model.JobId;
import java.util.List;
import java.util.stream.Stream;

/**
 * The answer to a request that cancels by filter.
 *
 * @param count how many jobs were cancelled, or would be
 * @param jobIds the first {@link #MAX_NAMED} of them
 */
public record CancelReport(boolean dryRun, int count, List<JobId> jobIds) {
    public static final int MAX_NAMED = 1_000;

    public CancelReport plus(CancelReport other) {
        return new CancelReport(
                dryRun,
                count + other.count,
                Stream.concat(jobIds.stream(), other.jobIds.stream())
                        .limit(MAX_NAMED)
                        .toList());
    }
}
