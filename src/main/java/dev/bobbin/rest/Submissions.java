package dev.bobbin.rest;

import dev.bobbin.admission.Admission;
import dev.bobbin.dispatch.DispatchSettings;
import dev.bobbin.ledger.CommandLog;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.JobRequest;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import dev.bobbin.model.result.Verdict;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Submission;
import dev.bobbin.tenant.TenantSettings;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.KafkaException;

/** Sends a REST call to the dispatcher, on whichever replica that is, and waits for its verdict in the ledger. */
@Singleton
final class Submissions {
    /** Longer than a takeover after a crash. */
    private static final Duration VERDICT_TIMEOUT = Duration.ofSeconds(20);

    private final Admission admission;
    private final CommandLog commands;
    private final LedgerView view;
    private final Limits limits;

    Submissions(
            Admission admission,
            CommandLog commands,
            LedgerView view,
            DispatchSettings settings,
            TenantSettings tenants) {
        this.limits = settings.limits(tenants);
        this.admission = admission;
        this.commands = commands;
        this.view = view;
    }

    CompletionStage<Response> send(String tenant, byte[] body, HttpHeaders http, Map<String, String> implied) {
        List<RawRequest.Header> headers = new ArrayList<>();
        for (String name : RawRequest.traceHeaderNames()) {
            String value = http.getHeaderString(name);
            if (value != null) {
                headers.add(new RawRequest.Header(name, value.getBytes(StandardCharsets.ISO_8859_1)));
            }
        }
        String callId = UUID.randomUUID().toString();
        RawRequest raw = new RawRequest(null, body, headers, body.length > Admission.MAX_REQUEST_BYTES);
        Command command = admission.admit(tenant, new Origin.Rest(callId), raw, implied);
        boolean startsJob = command.action() instanceof Action.Submit || command.action() instanceof Action.Rerun;
        // The dispatcher turns away only requests with an id, which it alone can tell from repeats.
        if (startsJob
                && command.requestId() == null
                && limits.isFull(view.jobs().backlog(tenant))) {
            throw new JobException(limits.tooManyJobs());
        }
        CompletableFuture<Verdict> verdict = view.verdictOn(callId, VERDICT_TIMEOUT);
        try {
            commands.append(List.of(Json.write(command)));
        } catch (KafkaException e) {
            return CompletableFuture.completedFuture(undecided(command, false));
        }
        return verdict.handle(
                (decided, timedOut) -> decided == null ? undecided(command, true) : answer(command, decided));
    }

    private Response answer(Command command, Verdict verdict) {
        Optional<JobState> job = view.jobs().find(verdict.jobId());
        JobError error = verdict.error();
        if (error != null) {
            return Problems.of(error, job.map(JobState::id).orElse(null));
        }
        JobState state = job.orElseThrow();
        boolean changesNothing =
                command.action() instanceof Action.Cancel ? state.status().isFinal() : verdict.repeat();
        return withResult(
                changesNothing ? Response.Status.OK : Response.Status.ACCEPTED,
                state,
                command.action() instanceof Action.Rerun ? view.jobs().downstreamOf(state) : List.of());
    }

    private Response undecided(Command command, boolean durable) {
        if (command.action() instanceof Action.Reject reject) {
            return Problems.of(reject.error(), null);
        }
        if (durable && command.requestId() == null && command.action() instanceof Action.Submit submit) {
            // It will be decided, it cannot conflict, and a caller who sent it again would start a second job.
            JobRequest request = submit.request();
            return withResult(
                    Response.Status.ACCEPTED,
                    JobState.pending(new Submission(
                            command.newJobId(),
                            0,
                            Instant.now(),
                            null,
                            request.type(),
                            request,
                            null,
                            Map.of(),
                            Map.of())),
                    List.of());
        }
        return Problems.unavailable((durable ? "No dispatcher has answered in time" : "Kafka cannot be reached")
                + ", and the request may still take effect. With a requestId it is safe to send it again.");
    }

    private Response withResult(Response.Status status, JobState job, List<JobId> downstream) {
        return Response.status(status)
                .header(HttpHeaders.LOCATION, "/api/jobs/" + job.id())
                .type(MediaType.APPLICATION_JSON)
                .entity(JobAnswer.json(job, view.jobs(), downstream))
                .build();
    }
}
