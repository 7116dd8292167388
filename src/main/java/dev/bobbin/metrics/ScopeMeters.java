package dev.bobbin.metrics;

import static java.util.Objects.requireNonNull;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Usage;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;

/** The counters and histograms of one scope. All begin at zero: Prometheus would not see a first value as an increase. */
final class ScopeMeters {
    private static final Duration[] JOB_BUCKETS =
            seconds(0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 10800, 43200, 86400);
    private static final Duration[] SUBMIT_BUCKETS = seconds(0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300);

    private final Map<JobStatus, Counter> endings = new EnumMap<>(JobStatus.class);
    private final Map<ErrorCode, Counter> failures = new EnumMap<>(ErrorCode.class);
    private final Counter bytesRead;
    private final Counter bytesIngested;
    private final Counter vcoreSeconds;
    private final Counter memoryByteSeconds;
    private final Timer duration;
    private final Timer waiting;
    private final Timer submitting;

    ScopeMeters(MeterRegistry registry, Scope scope) {
        Tags tags = scope.tags();
        for (JobStatus status : JobStatus.values()) {
            if (status.isFinal()) {
                endings.put(status, endings(registry, scope, status));
            }
        }
        for (ErrorCode code : ErrorCode.values()) {
            failures.put(
                    code,
                    Counter.builder("hadoop.job.failures")
                            .description("Jobs that ended as FAILED or KILLED")
                            .tags(tags.and("code", code.name()))
                            .register(registry));
        }
        bytesRead = Counter.builder("hadoop.job.read.bytes")
                .description("Input that ended jobs have read")
                .tags(tags)
                .register(registry);
        bytesIngested = Counter.builder("hadoop.job.ingested.bytes")
                .description("Files that ended jobs have copied from FTP and SFTP servers")
                .tags(tags)
                .register(registry);
        vcoreSeconds = Counter.builder("hadoop.job.vcore.seconds")
                .description("Cores that YARN has given to ended jobs, times seconds")
                .tags(tags)
                .register(registry);
        memoryByteSeconds = Counter.builder("hadoop.job.memory.byte.seconds")
                .description("Bytes of memory that YARN has given to ended jobs, times seconds")
                .tags(tags)
                .register(registry);
        duration = Timer.builder("hadoop.job.duration")
                .description("From a job's start to its end")
                .tags(tags)
                .serviceLevelObjectives(JOB_BUCKETS)
                .register(registry);
        waiting = Timer.builder("hadoop.job.wait")
                .description("From a job's acceptance to its start")
                .tags(tags)
                .serviceLevelObjectives(JOB_BUCKETS)
                .register(registry);
        submitting = Timer.builder("hadoop.job.submit")
                .description("From an attempt's start until its engine has taken it")
                .tags(tags)
                .serviceLevelObjectives(SUBMIT_BUCKETS)
                .register(registry);
    }

    static Counter endings(MeterRegistry registry, Scope scope, JobStatus status) {
        return Counter.builder("hadoop.jobs")
                .description("Jobs that have ended")
                .tags(scope.tags().and("status", status.name()))
                .register(registry);
    }

    void ended(JobState job) {
        requireNonNull(endings.get(job.status())).increment();
        JobError error = job.error();
        if (error != null) {
            requireNonNull(failures.get(error.code())).increment();
        }
        Map<String, Long> counters = job.outcome().counters();
        bytesRead.increment((double) counters.getOrDefault("BYTES_READ", 0L));
        bytesIngested.increment((double) counters.getOrDefault("BYTES_COPIED", 0L));
        Usage usage = job.usage().orElse(Usage.NONE);
        vcoreSeconds.increment((double) usage.vcoreSeconds());
        memoryByteSeconds.increment((double) usage.memoryMbSeconds() * (1 << 20));
        Instant start = job.startTime();
        if (start != null) {
            waiting.record(Duration.between(job.submission().time(), start));
            duration.record(Duration.between(start, requireNonNull(job.finishTime())));
        }
    }

    void submitted(Duration latency) {
        submitting.record(latency);
    }

    private static Duration[] seconds(double... bounds) {
        return Arrays.stream(bounds)
                .mapToObj(bound -> Duration.ofMillis(Math.round(bound * 1000)))
                .toArray(Duration[]::new);
    }
}
