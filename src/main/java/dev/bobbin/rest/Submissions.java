package dev.bobbin.rest;

import static java.util.Objects.requireNonNull;

import dev.bobbin.access.Caller;
import dev.bobbin.admission.Admission;
import dev.bobbin.admission.Envelopes;
import dev.bobbin.admission.Wrappers;
import dev.bobbin.dispatch.DispatchSettings;
import dev.bobbin.ledger.CommandLog;
import dev.bobbin.ledger.LedgerView;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.JsonText;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.request.Origin;
import dev.bobbin.model.request.RawRequest;
import dev.bobbin.model.request.RequestTypes;
import dev.bobbin.model.result.Verdict;
import dev.bobbin.model.state.Backlog;
import dev.bobbin.model.state.JobOutline;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Limits;
import dev.bobbin.model.state.Submission;
import dev.bobbin.tenant.TenantSettings;
import io.smallrye.mutiny.infrastructure.Infrastructure;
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
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.KafkaException;

/** Sends a REST call to the dispatcher, on whichever replica that is, and waits for its verdict in the ledger. */
@Singleton
public final class Submissions {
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

    public CompletionStage<Response> send(
            Caller caller, String tenant, byte[] body, HttpHeaders http, Map<String, String> implied) {
        List<RawRequest.Header> headers = new ArrayList<>();
        for (String name : RawRequest.traceHeaderNames()) {
            String value = http.getHeaderString(name);
            if (value != null) {
                headers.add(new RawRequest.Header(name, value.getBytes(StandardCharsets.ISO_8859_1)));
            }
        }
        String eventId = http.getHeaderString("ce-id");
        if (eventId != null) {
            headers.add(new RawRequest.Header(Wrappers.EVENT_ID_HEADER, eventId.getBytes(StandardCharsets.ISO_8859_1)));
        }
        String callId = UUID.randomUUID().toString();
        RawRequest raw = new RawRequest(null, body, headers, body.length > Admission.MAX_REQUEST_BYTES);
        Envelope envelope = Envelopes.seal(tenant, new Origin.Rest(callId, caller.name()), raw, implied);
        // The dispatcher admits the request again. This copy serves to refuse it early, or to answer if none responds.
        Command command = admission.admit(envelope);
        refusalOf(caller, command).ifPresent(error -> {
            throw new JobException(error);
        });
        requireRoom(command);
        CompletableFuture<Verdict> verdict = view.verdictOn(callId, VERDICT_TIMEOUT);
        try {
            commands.append(List.of(envelope));
        } catch (KafkaException e) {
            return CompletableFuture.completedFuture(undecided(command, false));
        }
        return verdict.handleAsync(
                (decided, timedOut) -> decided == null ? undecided(command, true) : answer(command, decided),
                Infrastructure.getDefaultWorkerPool());
    }

    /** For an address that says all that the request needs, so that its body may be left out. */
    CompletionStage<Response> sendOptional(
            Caller caller, String tenant, byte[] body, HttpHeaders http, Map<String, String> implied) {
        return send(caller, tenant, body.length == 0 ? Json.write(Map.of()) : body, http, implied);
    }

    /** Why {@link #send} would refuse a request for its fields or its grants. It records nothing. */
    Optional<JobError> check(Caller caller, String tenant, byte[] body) {
        RawRequest raw = new RawRequest(null, body, List.of(), body.length > Admission.MAX_REQUEST_BYTES);
        Origin origin = new Origin.Rest(UUID.randomUUID().toString(), caller.name());
        Command command = admission.admit(Envelopes.seal(tenant, origin, raw, Map.of()));
        return refusalOf(caller, command)
                .or(() -> command.action() instanceof Action.Reject reject
                        ? Optional.of(reject.error())
                        : Optional.empty());
    }

    private static Optional<JobError> refusalOf(Caller caller, Command command) {
        return RequestTypes.changesATemplate(command.type()) && !caller.mayEdit()
                ? Optional.of(new JobError(
                        ErrorCode.FORBIDDEN, "Changing a template needs the role 'editor'. Ask the operator for it."))
                : Optional.empty();
    }

    /** A request with an id may be a repeat, which only the dispatcher can tell. */
    private void requireRoom(Command command) {
        Action action = command.action();
        Backlog backlog = view.backlogOf(command.tenant());
        boolean isNewJob = command.requestId() == null
                && (action instanceof Action.Submit
                        || action instanceof Action.Rerun
                        || (action instanceof Action.Run run && !run.dryRun()));
        boolean isAlwaysTaken = action instanceof Action.Abandon
                || action instanceof Action.Edit
                || action instanceof Action.CancelMany
                || action instanceof Action.SetMaintenance
                || (action instanceof Action.Cancel cancel
                        && view.jobs()
                                .outline(cancel.target())
                                .filter(job -> !job.status().isFinal())
                                .isPresent());
        if ((isNewJob && limits.isFull(backlog)) || (!isAlwaysTaken && limits.refusesLetters(backlog))) {
            throw new JobException(limits.tooManyJobs(backlog));
        }
        if (isNewJob) {
            limits.refusalOf(backlog, view.jobs().rememberedBytes(command.tenant()))
                    .ifPresent(error -> {
                        throw new JobException(error);
                    });
        }
    }

    private Response answer(Command command, Verdict verdict) {
        JobError error = verdict.error();
        if (error != null) {
            return Problems.of(
                    error,
                    view.jobs().outline(verdict.jobId()).map(JobOutline::id).orElse(null));
        }
        JsonText body = verdict.answer();
        if (body != null) {
            return Response.ok(Json.write(body), MediaType.APPLICATION_JSON).build();
        }
        JobState state = view.jobs().find(verdict.jobId()).orElseThrow();
        boolean changesNothing =
                command.action() instanceof Action.Cancel ? state.status().isFinal() : verdict.repeat();
        return withResult(
                changesNothing ? Response.Status.OK : Response.Status.ACCEPTED,
                state,
                command.action() instanceof Action.Rerun ? downstreamOf(state) : List.of());
    }

    /** Leaves out every rerun of the same job, since ledger format 1 gave two in one millisecond the same group. */
    private List<JobId> downstreamOf(JobState rerun) {
        return view.jobs().membersOf(requireNonNull(rerun.submission().group())).stream()
                .filter(job -> !Objects.equals(job.rerunOf(), rerun.submission().rerunOf()))
                .map(JobOutline::id)
                .toList();
    }

    private Response undecided(Command command, boolean durable) {
        if (command.action() instanceof Action.Reject reject && (reject.asSent() == null || !isTaken(command))) {
            return Problems.of(reject.error(), null);
        }
        if (durable && command.requestId() == null && command.action() instanceof Action.Submit submit) {
            // The command is stored and has no id that could conflict. After a 503, a retry would start a second job.
            return withResult(
                    Response.Status.ACCEPTED,
                    JobState.pending(
                            Submission.of(command.newJobId(), 0, Instant.now(), null, submit.request(), Map.of())
                                    .sentBy(command.sender())),
                    List.of());
        }
        return Problems.unavailable((durable ? "No dispatcher has answered in time" : "Kafka cannot be reached")
                + ", and the request may still take effect. With a requestId it is safe to send it again.");
    }

    private boolean isTaken(Command command) {
        return JobId.isName(String.valueOf(command.requestId()))
                && view.jobs().outline(command.newJobId()).isPresent();
    }

    private Response withResult(Response.Status status, JobState job, List<JobId> downstream) {
        return Response.status(status)
                .header(HttpHeaders.LOCATION, "/api/jobs/" + job.id())
                .type(MediaType.APPLICATION_JSON)
                .entity(JobAnswer.json(job, view.jobs(), downstream))
                .build();
    }
}
