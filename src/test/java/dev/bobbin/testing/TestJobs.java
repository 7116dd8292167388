package dev.bobbin.testing;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Submission;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Builds a job in any phase of its first attempt, without the decider. */
public final class TestJobs {
    private static final AtomicLong SEQUENCE = new AtomicLong();

    public String tenant = JobId.DEFAULT_TENANT;
    public String type = "fake";
    public EngineKind engine = EngineKind.YARN;
    public String queue = "default";
    public Map<String, String> conf = Map.of();
    public int maxAttempts = 3;
    public Object spec = Map.of();
    /** By default the same as the spec. */
    public Object asSent;

    private TestJobs() {}

    public static JobState staging() {
        return staging(job -> {});
    }

    public static JobState staging(Consumer<TestJobs> changes) {
        TestJobs job = with(changes);
        long sequence = SEQUENCE.incrementAndGet();
        JobId id = new JobId("job-" + sequence).within(job.tenant);
        return JobState.pending(Submission.of(id, sequence, Instant.now(), null, job.toRequest(), Map.of()))
                .startAttempt(Instant.now());
    }

    public static JobRequest request(Consumer<TestJobs> changes) {
        return with(changes).toRequest();
    }

    private static TestJobs with(Consumer<TestJobs> changes) {
        TestJobs job = new TestJobs();
        changes.accept(job);
        return job;
    }

    private JobRequest toRequest() {
        return new JobRequest(
                type,
                null,
                engine,
                queue,
                0,
                Map.of(),
                conf,
                Duration.ofHours(1),
                maxAttempts,
                List.of(),
                null,
                null,
                JsonText.of(spec),
                JsonText.of(asSent == null ? spec : asSent),
                null,
                null);
    }

    /** On YARN, with a folder that does not exist. */
    public static JobState in(Attempt.Phase phase) {
        return in(phase, staging(), new Launch("file:/nowhere", Launch.Runner.YARN, "application_1_0001", Map.of()));
    }

    public static JobState in(Attempt.Phase phase, JobState staging, Launch launch) {
        Attempt staged = staging.attempt().staged(launch);
        Failure cancelled = Failure.permanent(new JobError(ErrorCode.CANCELLED, "Cancelled."));
        return staging.with(
                switch (phase) {
                    case STAGING -> staging.attempt();
                    case SUBMITTING -> staged;
                    case RUNNING -> staged.running(null);
                    case PUBLISHING -> staged.publishing();
                    case STOPPING -> staged.stopping(cancelled);
                    case ENDED -> staged.ended(cancelled, Instant.now());
                });
    }
}
