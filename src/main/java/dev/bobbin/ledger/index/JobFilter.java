package dev.bobbin.ledger.index;

import dev.bobbin.model.JobStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs a listing shows. An empty set or an absent value matches every job.
 *
 * @param labels each must be on the job; an empty value stands for any value
 * @param since the earliest submit time
 */
public record JobFilter(
        Predicate<String> tenants,
        Set<JobStatus> statuses,
        @Nullable String type,
        @Nullable String name,
        List<Map.Entry<String, Optional<String>>> labels,
        @Nullable Instant since) {

    boolean matches(Remembered job) {
        return (statuses.isEmpty() || statuses.contains(job.status))
                && (type == null || type.equalsIgnoreCase(job.type))
                && (name == null || name.equals(job.name))
                && (since == null || !Instant.ofEpochMilli(job.submitMillis).isBefore(since))
                && tenants.test(job.id.tenant())
                && labels.stream().allMatch(label -> hasLabel(job, label.getKey(), label.getValue()));
    }

    private static boolean hasLabel(Remembered job, String key, Optional<String> value) {
        String actual = job.labels.get(key);
        return actual != null && value.map(actual::equals).orElse(true);
    }
}
