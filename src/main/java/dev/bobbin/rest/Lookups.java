package dev.bobbin.rest;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bobbin.access.Caller;
import dev.bobbin.admission.ListQuery;
import dev.bobbin.decide.groups.Downstream;
import dev.bobbin.ledger.LedgerReader;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.ledger.index.JobFilter;
import dev.bobbin.ledger.index.JobIndex;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.request.Durations;
import dev.bobbin.model.result.JobExecutionResult;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.StepState;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import jakarta.ws.rs.ServiceUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Answers questions about jobs from this replica's view of the ledger. */
@Singleton
public final class Lookups {
    private static final Duration CATCH_UP_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration MAX_WAIT = Duration.ofMinutes(10);

    /** A job in a listing. Only one that did not succeed has {@code redoneAs}. */
    record Listed(
            @JsonUnwrapped JobExecutionResult result,
            @Nullable Redo redoneAs) {}

    /** A page of jobs, newest first. */
    record Page(
            List<Listed> jobs,

            @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable
            String nextCursor) {}

    private final LedgerView view;
    private final LedgerReader reader;

    Lookups(LedgerView view, LedgerReader reader) {
        this.view = view;
        this.reader = reader;
    }

    /** If this replica does not know the job, it reads the ledger to its end and looks again, then among the rejections. */
    public JobState find(Caller caller, String id) {
        String tenant = caller.tenantOf(id);
        return job(tenant, id)
                .filter(unused -> reader.isLoaded())
                .or(() -> {
                    catchUp();
                    String requestId = JobId.isValid(id) ? new JobId(id).name() : id;
                    return job(tenant, id).or(() -> view.jobs().rejectionOf(tenant, requestId));
                })
                .orElseThrow(() -> new JobException(JobError.jobNotFound(id)));
    }

    CompletionStage<byte[]> result(Caller caller, String id, @Nullable String wait) {
        Duration timeout = wait == null
                ? Duration.ZERO
                : Durations.parse(wait)
                        .filter(asked -> !asked.isNegative())
                        .orElseThrow(() -> JobException.invalid("'wait' must be " + Durations.FORM + "."));
        JobState job = find(caller, id);
        CompletionStage<JobState> state = timeout.isZero() || job.status().isFinal()
                ? CompletableFuture.completedFuture(job)
                : afterWaitingFor(job.id(), timeout.compareTo(MAX_WAIT) > 0 ? MAX_WAIT : timeout);
        return state.thenApply(found -> JobAnswer.json(found, view.jobs(), List.of()));
    }

    private CompletionStage<JobState> afterWaitingFor(JobId id, Duration timeout) {
        return view.endOf(id, timeout)
                .thenApplyAsync(
                        ended -> view.jobs()
                                .find(ended)
                                .orElseThrow(() -> new JobException(JobError.jobNotFound(ended.value()))),
                        Infrastructure.getDefaultWorkerPool());
    }

    Page list(Caller caller, ListQuery query) {
        JobFilter filter = query.filter(caller::sees);
        int limit = query.pageSize();
        requireLoaded();
        JobIndex.Page page = view.jobs().list(filter, query.belowSequence(), limit);
        return new Page(
                page.jobs().stream()
                        .map(job -> new Listed(
                                JobExecutionResult.of(
                                        job, view.jobs().occupancy().waitsOf(job)),
                                job.error() == null ? null : Redo.of(job, view.jobs())))
                        .toList(),
                page.nextCursor().isPresent() ? String.valueOf(page.nextCursor().getAsLong()) : null);
    }

    Map<JobStatus, Integer> count(Caller caller, ListQuery query) {
        requireLoaded();
        return view.jobs().count(query.filter(caller::sees));
    }

    /** The view, once it holds all that was committed before this replica started. */
    LedgerView loadedView() {
        requireLoaded();
        return view;
    }

    /** The results so far of those of a pipeline's steps that are still remembered. */
    List<JobExecutionResult> stepsOf(Caller caller, String id) {
        JobIndex jobs = view.jobs();
        return StepState.allOf(find(caller, id)).stream()
                .flatMap(step -> jobs.find(step.jobId()).stream())
                .map(job -> JobExecutionResult.of(job, jobs.occupancy().waitsOf(job)))
                .toList();
    }

    /** The jobs that a rerun of this one with {@code downstream} would run again. */
    List<JobId> downstreamOf(Caller caller, String id) {
        JobIndex jobs = view.jobs();
        Downstream downstream = Downstream.of(
                JobOutline.of(find(caller, id)),
                jobs,
                cause -> jobs.failedAfter(cause).stream()
                        .flatMap(failed -> jobs.outline(failed).stream())
                        .toList());
        return downstream.failed().stream().map(JobOutline::id).toList();
    }

    private Optional<JobState> job(String tenant, String id) {
        return JobId.isValid(id) ? view.jobs().find(new JobId(id).within(tenant)) : Optional.empty();
    }

    /** Waits briefly for a replica that has yet to read the ledger. */
    public void requireLoaded() {
        if (!reader.isLoaded()) {
            catchUp();
        }
    }

    public void catchUp() {
        try {
            if (!reader.catchUp(CATCH_UP_TIMEOUT)) {
                throw new ServiceUnavailableException("This replica is still reading the ledger. Try again shortly.");
            }
        } catch (KafkaException | InterruptedException e) {
            throw new ServiceUnavailableException(
                    "Kafka cannot be reached, so this replica may be missing jobs. Try again shortly.");
        }
    }
}
