package dev.bobbin.model.state;

import static java.util.Objects.requireNonNull;

import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.schedule.Cron;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a back-fill has got. It keeps the times that the schedule had when it was asked for.
 *
 * @param next the first time that it has not looked at, and absent after the last
 * @param kept how many times it left alone, because they had run or were running
 * @param failedBefore how many of those had failed
 * @param running its runs that have not ended
 * @param failures the first of its runs that did not succeed
 */
public record BackfillState(
        JobId template,
        String cron,
        ZoneId timeZone,
        Instant from,
        Instant to,
        int total,
        @Nullable Instant next,
        int succeeded,
        int failed,
        int kept,
        int failedBefore,
        List<JobId> running,
        List<JobId> failures) {
    private static final String FIELD = "backfill";
    private static final int MAX_NAMED_FAILURES = 20;

    public static BackfillState of(JobState backfill) {
        return Json.MAPPER.convertValue(backfill.outcome().details().get(FIELD), BackfillState.class);
    }

    public JobState shownIn(JobState backfill) {
        return backfill.showing(FIELD, this, Math.floor(1000.0 * (succeeded + failed + kept) / total) / 1000);
    }

    /** Moves past {@link #next}, with the run that it got, or with none if it was left alone. */
    public BackfillState passed(@Nullable JobId run, boolean hadFailed) {
        Instant following = Cron.of(cron, timeZone)
                .after(requireNonNull(next))
                .filter(time -> !time.isAfter(to))
                .orElse(null);
        return new BackfillState(
                template,
                cron,
                timeZone,
                from,
                to,
                total,
                following,
                succeeded,
                failed,
                kept + (run == null ? 1 : 0),
                failedBefore + (run == null && hadFailed ? 1 : 0),
                Stream.concat(running.stream(), Stream.ofNullable(run)).toList(),
                failures);
    }

    public BackfillState ended(JobId run, boolean hasSucceeded) {
        return new BackfillState(
                template,
                cron,
                timeZone,
                from,
                to,
                total,
                next,
                succeeded + (hasSucceeded ? 1 : 0),
                failed + (hasSucceeded ? 0 : 1),
                kept,
                failedBefore,
                running.stream().filter(other -> !other.equals(run)).toList(),
                hasSucceeded
                        ? failures
                        : Stream.concat(failures.stream(), Stream.of(run))
                                .sorted()
                                .limit(MAX_NAMED_FAILURES)
                                .toList());
    }
}
