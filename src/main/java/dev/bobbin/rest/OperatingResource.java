package dev.bobbin.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.access.Caller;
import dev.bobbin.access.Callers;
import dev.bobbin.access.Role;
import dev.bobbin.admission.OperatorRequests;
import dev.bobbin.kafka.Topics;
import dev.bobbin.ledger.index.JobIndex;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.result.CancelReport;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.Maintenance;
import io.smallrye.common.annotation.Blocking;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** The addresses that act on many jobs at once: cancelling by filter, and maintenance. */
@Path("/api")
@Produces(MediaType.APPLICATION_JSON)
@Blocking
public final class OperatingResource {
    private static final List<String> SWITCHES = List.of("all", "dryRun");

    /** {@code activeAttempts} counts every tenant's, so that an operator can tell when the cluster is free. */
    record DispatchState(@JsonUnwrapped Maintenance maintenance, long activeAttempts) {}

    private final Submissions submissions;
    private final Posts posts;
    private final Lookups lookups;
    private final Callers callers;
    private final Topics topics;

    OperatingResource(Submissions submissions, Posts posts, Lookups lookups, Callers callers, Topics topics) {
        this.submissions = submissions;
        this.posts = posts;
        this.lookups = lookups;
        this.callers = callers;
        this.topics = topics;
    }

    /** It reaches the tenants whose jobs a listing would show the caller, with one command for each. */
    @POST
    @Path("cancel")
    public CompletionStage<Response> cancel(RoutingContext call, UriInfo uri, HttpHeaders headers) {
        Caller caller = callers.require(Role.SUBMITTER, headers);
        byte[] request = cancelRequest(uri.getQueryParameters());
        List<String> tenants =
                topics.byTenant().keySet().stream().filter(caller::sees).toList();
        return posts.readAndAnswer(call, body -> {
            // Ignoring a body with dryRun or a further filter would cancel more than was meant.
            if (!new String(body, UTF_8).matches("\\s*+(\\{\\s*+}\\s*+)?")) {
                throw JobException.invalid("This address takes no body, so nothing was cancelled. Put the filters in"
                        + " the query, as in /api/cancel?name=nightly&dryRun=true.");
            }
            return cancelEach(tenants, tenant -> submissions.send(caller, tenant, request, headers, Map.of()));
        });
    }

    private static byte[] cancelRequest(Map<String, List<String>> query) {
        ObjectNode request = Json.MAPPER.createObjectNode().put("type", "cancel");
        ObjectNode where = request.putObject("where");
        query.forEach((name, values) -> {
            if (SWITCHES.contains(name)) {
                if (!values.equals(List.of("true")) && !values.equals(List.of("false"))) {
                    throw JobException.invalid("Write " + name + "=true or " + name + "=false. Nothing was cancelled.");
                }
                request.put(name, values.contains("true"));
            } else {
                where.putPOJO(name, values);
            }
        });
        return Json.write(request);
    }

    /** Asks for one tenant after another, and adds up the reports. It stops at the first refusal, and returns that. */
    private static CompletionStage<Response> cancelEach(
            List<String> tenants, Function<String, CompletionStage<Response>> send) {
        return send.apply(tenants.get(0)).thenCompose(first -> {
            if (tenants.size() == 1 || !isOk(first)) {
                return CompletableFuture.completedFuture(first);
            }
            return cancelEach(tenants.subList(1, tenants.size()), send)
                    .thenApply(others -> isOk(others) ? ok(reportIn(first).plus(reportIn(others))) : others);
        });
    }

    private static CancelReport reportIn(Response answer) {
        return Json.read((byte[]) answer.getEntity(), CancelReport.class);
    }

    @GET
    @Path("dispatch")
    public Response dispatch(HttpHeaders headers) {
        callers.require(Role.READER, headers);
        return dispatchState();
    }

    @POST
    @Path("dispatch/pause")
    public CompletionStage<Response> pause(RoutingContext call, HttpHeaders headers) {
        return setPaused(true, call, headers);
    }

    @POST
    @Path("dispatch/resume")
    public CompletionStage<Response> resume(RoutingContext call, HttpHeaders headers) {
        return setPaused(false, call, headers);
    }

    private CompletionStage<Response> setPaused(boolean paused, RoutingContext call, HttpHeaders headers) {
        Caller caller = callers.require(Role.ADMIN, headers);
        Map<String, String> implied = Map.of("type", OperatorRequests.MAINTENANCE, "paused", String.valueOf(paused));
        return posts.readAndAnswer(
                call,
                body -> submissions
                        .sendOptional(caller, JobId.DEFAULT_TENANT, body, headers, implied)
                        .thenApply(answer -> isOk(answer) ? dispatchState() : answer));
    }

    private Response dispatchState() {
        JobIndex jobs = lookups.loadedView().jobs();
        return ok(new DispatchState(
                jobs.occupancy().maintenance(),
                jobs.active().stream()
                        .filter(job -> job.runsWork() && job.phase() != Attempt.Phase.ENDED)
                        .count()));
    }

    private static boolean isOk(Response answer) {
        return answer.getStatusInfo().toEnum() == Response.Status.OK;
    }

    private static Response ok(Object body) {
        return Response.ok(Json.write(body), MediaType.APPLICATION_JSON).build();
    }
}
