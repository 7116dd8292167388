package dev.bobbin.model.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.EngineKind;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.request.TemplateRun;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the ledger knows of one job.
 *
 * @param waits what holds the job back, besides a want of room to start
 */
public record JobState(
        Submission submission,
        JobStatus status,
        List<Attempt> attempts,
        double progress,
        List<Wait> waits,
        Outcome outcome,
        @Nullable Instant finishTime,
        @Nullable JobError error,
        @Nullable Interventions interventions) {

    public static JobState pending(Submission submission) {
        return new JobState(submission, JobStatus.PENDING, List.of(), 0, List.of(), Outcome.NONE, null, null, null);
    }

    public JobId id() {
        return submission.jobId();
    }

    public long sequence() {
        return submission.sequence();
    }

    /** Every job but a rejection has a request. */
    public JobRequest request() {
        return requireNonNull(submission.request());
    }

    /** The job that a request's dependency stands for: itself, unless a rerun replaced it. */
    public JobId resolve(JobId dependency) {
        return submission.substitutes().getOrDefault(dependency.value(), dependency);
    }

    public List<JobId> dependencies() {
        JobRequest request = submission.request();
        if (request == null) {
            return List.of();
        }
        return submission.substitutes().isEmpty()
                ? request.after()
                : request.after().stream().map(this::resolve).distinct().toList();
    }

    public Optional<JobId> inputFrom() {
        return Optional.ofNullable(request().inputFrom()).map(this::resolve);
    }

    /** The dependencies that have yet to succeed. One that has is not looked at again, so its retention may end. */
    public List<JobId> awaitedJobs() {
        List<JobId> awaited = new ArrayList<>(waits.size());
        for (Wait wait : waits) {
            if (wait instanceof Wait.Success success) {
                awaited.add(success.job());
            }
        }
        return awaited;
    }

    /** When the next attempt may start, while the job is backing off. */
    public Optional<Instant> retryTime() {
        return waits.stream()
                .flatMap(wait -> wait instanceof Wait.Retry retry ? Stream.of(retry.time()) : Stream.empty())
                .findFirst();
    }

    /** Whether it can neither finish nor be ended by a cancel. It keeps its name and its claim, but gives up its slot. */
    @JsonIgnore
    public boolean isStuck() {
        return phase().ignoresCancel() && !waits.isEmpty();
    }

    public @Nullable Instant startTime() {
        return attempts.isEmpty() ? null : attempts.get(0).startTime();
    }

    /** When a job that has started runs out of time. */
    public Instant deadline() {
        return attempts.get(0).startTime().plus(request().timeout());
    }

    /** For a request with {@code auto}, the engine that its latest attempt was staged for, once there is one. */
    public EngineKind engine() {
        EngineKind engine = request().engine();
        for (int i = attempts.size() - 1; i >= 0 && engine == EngineKind.AUTO; i--) {
            Launch launch = attempts.get(i).launch();
            if (launch != null) {
                engine = launch.runner() == Launch.Runner.YARN ? EngineKind.YARN : EngineKind.LOCAL;
            }
        }
        return engine;
    }

    /** Over all attempts. Empty unless the job is for YARN, or has run there. */
    public Optional<Usage> usage() {
        Stream<Usage> least =
                submission.request() != null && engine() == EngineKind.YARN ? Stream.of(Usage.NONE) : Stream.empty();
        return Stream.concat(least, attempts.stream().map(Attempt::usage).filter(Objects::nonNull))
                .reduce(Usage::plus);
    }

    public boolean failedAs(ErrorCode code) {
        return error != null && error.code() == code;
    }

    /** The last attempt of a job that has started. */
    public Attempt attempt() {
        return attempts.get(attempts.size() - 1);
    }

    public AttemptKey attemptKey() {
        return new AttemptKey(sequence(), attempts.size());
    }

    /** ENDED also when no attempt has begun. */
    public Attempt.Phase phase() {
        return attempts.isEmpty() ? Attempt.Phase.ENDED : attempt().phase();
    }

    public JobState waiting(List<Wait> reasons) {
        return new JobState(submission, status, attempts, progress, reasons, outcome, null, null, interventions);
    }

    public JobState startAttempt(Instant now) {
        List<Attempt> all =
                new ArrayList<>(attempts.stream().map(Attempt::withoutLog).toList());
        all.add(Attempt.start(attempts.size() + 1, now));
        return new JobState(
                submission,
                JobStatus.RUNNING,
                List.copyOf(all),
                0,
                List.of(),
                Outcome.NONE.withChildren(outcome.children()),
                null,
                null,
                interventions);
    }

    public JobState with(Attempt last) {
        List<Attempt> all = new ArrayList<>(attempts);
        all.set(all.size() - 1, last);
        return new JobState(
                submission, status, List.copyOf(all), progress, List.of(), outcome, null, null, interventions);
    }

    /** The job as it was when one of its attempts was the last. What an earlier attempt produced is not kept. */
    public JobState asOf(Attempt last) {
        return last.number() == attempts.size()
                ? this
                : new JobState(
                        submission,
                        JobStatus.RUNNING,
                        attempts.subList(0, last.number()),
                        0,
                        List.of(),
                        Outcome.NONE,
                        null,
                        null,
                        interventions);
    }

    public JobState progressed(double done, Outcome soFar) {
        return new JobState(
                submission,
                status,
                attempts,
                done,
                waits,
                soFar.withChildren(outcome.children()),
                null,
                null,
                interventions);
    }

    public JobState finish(JobStatus finalStatus, @Nullable JobError cause, Instant now) {
        double done = finalStatus == JobStatus.SUCCEEDED ? 1 : progress;
        return new JobState(submission, finalStatus, attempts, done, List.of(), outcome, now, cause, interventions);
    }

    public JobState cancelledBy(@Nullable String sender) {
        return with(new Interventions(sender, null));
    }

    public JobState abandonedBy(@Nullable String sender) {
        return with(new Interventions(interventions == null ? null : interventions.cancelledBy(), sender));
    }

    private JobState with(Interventions made) {
        return new JobState(submission, status, attempts, progress, waits, outcome, finishTime, error, made);
    }

    public JobState asking(JobRequest filled) {
        return new JobState(
                submission.asking(filled),
                status,
                attempts,
                progress,
                waits,
                outcome,
                finishTime,
                error,
                interventions);
    }

    /** False for a pipeline and a back-fill, which only wait for other jobs. */
    public boolean runsWork() {
        return RequestTypes.runsWork(submission.type());
    }

    public boolean hasType(String type) {
        return type.equals(submission.type());
    }

    /** Whether its schedule started it, and no rerun or request. */
    public boolean wasScheduled() {
        return submission.rerunOf() == null
                && submission
                        .run()
                        .filter(run -> run.trigger() == TemplateRun.Trigger.SCHEDULE)
                        .isPresent();
    }

    /** The paths of {@code waitFor} that have not been seen yet. They are looked for once nothing else holds the job. */
    public List<Wait.Data> awaitedData() {
        return waits.isEmpty()
                ? List.of()
                : waits.stream()
                        .filter(Wait.Data.class::isInstance)
                        .map(Wait.Data.class::cast)
                        .toList();
    }

    /** With one field of its result, which a job without work shows while it is active too. */
    public JobState showing(String field, Object value, double done) {
        return progressed(done, new Outcome(null, Map.of(), List.of(), Map.of(field, Json.MAPPER.valueToTree(value))));
    }

    /** For a job that ends because its pipeline or back-fill does: whoever cancelled that has cancelled this. */
    public JobState stoppedWith(JobState group) {
        return group.interventions == null ? this : cancelledBy(group.interventions.cancelledBy());
    }
}
