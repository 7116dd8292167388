package dev.bobbin.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.decide.Decisions;
import dev.bobbin.dispatch.CommitListener;
import dev.bobbin.hadoop.ResourceManager;
import dev.bobbin.job.JobRequest;
import dev.bobbin.job.JobState;
import dev.bobbin.job.JobStatus;
import dev.bobbin.jobtype.JobTypes;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Counts and times jobs as this replica commits their results, so that a sum over replicas counts each job once. */
@Singleton
public final class FinishedJobMetrics implements CommitListener {
    private static final String TENANT = "default";
    /** Requests name their queue freely, so the label's values are capped. */
    private static final int MAX_QUEUES = 50;

    private static final Duration[] BUCKETS = Stream.of(
                    0.1, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0, 3600.0, 10800.0, 43200.0,
                    86400.0)
            .map(seconds -> Duration.ofMillis((long) (seconds * 1000)))
            .toArray(Duration[]::new);

    private final MeterRegistry registry;
    private final String defaultQueue;
    private final Set<String> queues = new HashSet<>();

    FinishedJobMetrics(MeterRegistry registry, JobTypes types, ResourceManager yarn) {
        this.registry = registry;
        this.defaultQueue = yarn.defaultQueue();
        queues.add(defaultQueue);
        // A counter that first appears at 1 would hide that job from Prometheus's increase().
        for (String type : types.names()) {
            Arrays.stream(JobStatus.values())
                    .filter(JobStatus::isFinal)
                    .forEach(status -> total(type, status, defaultQueue));
            duration(type);
            waitTime(type);
        }
        total("unknown", JobStatus.REJECTED, defaultQueue);
    }

    @Override
    public void committed(Decisions decisions) {
        for (JobState job : decisions.results()) {
            JobRequest request = job.submission().request();
            String type = requireNonNullElse(job.submission().type(), "unknown");
            total(type, job.status(), request == null ? defaultQueue : bounded(request.queue()))
                    .increment();
            Instant start = job.startTime();
            if (start != null) {
                waitTime(type).record(Duration.between(job.submission().time(), start));
                duration(type).record(Duration.between(start, requireNonNull(job.finishTime())));
            }
        }
    }

    private String bounded(String queue) {
        if (queues.size() < MAX_QUEUES) {
            queues.add(queue);
        }
        return queues.contains(queue) ? queue : "other";
    }

    private Counter total(String type, JobStatus status, String queue) {
        return Counter.builder("hadoop.jobs")
                .description("Jobs that have ended")
                .tags("type", type, "status", status.name(), "queue", queue, "tenant", TENANT)
                .register(registry);
    }

    private Timer duration(String type) {
        return histogram("hadoop.job.duration", "From a job's start to its end", type);
    }

    private Timer waitTime(String type) {
        return histogram("hadoop.job.wait", "From a job's acceptance to its start", type);
    }

    private Timer histogram(String name, String description, String type) {
        return Timer.builder(name)
                .description(description)
                .tag("type", type)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }
}
