package dev.bobbin.model.request;

import dev.bobbin.model.JobStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The filters of a listing. An empty set or an absent value matches every job.
 *
 * @param labels each must be on the job, and an empty value stands for any
 * @param since the earliest submit time
 */
public record JobSelection(
        Set<JobStatus> statuses,
        @Nullable String type,
        @Nullable String name,
        List<Map.Entry<String, Optional<String>>> labels,
        @Nullable Instant since) {

    public boolean matches(JobStatus status, @Nullable String jobType, Instant submitTime) {
        return (statuses.isEmpty() || statuses.contains(status))
                && (type == null || type.equalsIgnoreCase(jobType))
                && (since == null || !submitTime.isBefore(since));
    }

    public boolean matches(Naming naming) {
        return (name == null || name.equals(naming.name()))
                && labels.stream().allMatch(label -> {
                    String actual = naming.labels().get(label.getKey());
                    return actual != null
                            && label.getValue().map(actual::equals).orElse(true);
                });
    }
}
