package dev.bobbin.rest;

import dev.bobbin.access.Caller;
import dev.bobbin.access.Callers;
import dev.bobbin.access.Role;
import dev.bobbin.admission.Admission;
import dev.bobbin.admission.ListQuery;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Json;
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
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The REST interface. Bodies stay bytes, so that they take the same path as Kafka's records. */
@Path("/api")
@Produces(MediaType.APPLICATION_JSON)
@Blocking
public final class JobsResource {
    private final Submissions submissions;
    private final Posts posts;
    private final Lookups lookups;
    private final Callers callers;

    JobsResource(Submissions submissions, Posts posts, Lookups lookups, Callers callers) {
        this.posts = posts;
        this.callers = callers;
        this.submissions = submissions;
        this.lookups = lookups;
    }

    @POST
    @Path("jobs")
    public CompletionStage<Response> submit(RoutingContext call, HttpHeaders headers) {
        Caller caller = callers.require(Role.SUBMITTER, headers);
        String tenant = caller.tenant();
        return posts.readAndAnswer(call, body -> submissions.send(caller, tenant, body, headers, Map.of()));
    }

    @GET
    @Path("jobs")
    public byte[] list(UriInfo uri, HttpHeaders headers) {
        return Json.write(lookups.list(callers.require(Role.READER, headers), new ListQuery(uri.getQueryParameters())));
    }

    @GET
    @Path("jobs/{jobId}")
    public CompletionStage<byte[]> status(
            @RestPath String jobId, @RestQuery @Nullable String wait, HttpHeaders headers) {
        return lookups.result(callers.require(Role.READER, headers), jobId, wait);
    }

    @POST
    @Path("jobs/{jobId}/cancel")
    public CompletionStage<Response> cancel(@RestPath String jobId, HttpHeaders headers) {
        Caller caller = callers.require(Role.SUBMITTER, headers);
        String tenant = caller.tenantOf(jobId);
        return posts.answer(
                body -> submissions.send(caller, tenant, body, headers, Map.of("type", "cancel", "jobId", jobId)));
    }

    @POST
    @Path("jobs/{jobId}/abandon")
    public CompletionStage<Response> abandon(@RestPath String jobId, HttpHeaders headers) {
        Caller caller = callers.require(Role.ADMIN, headers);
        String tenant = caller.tenantOf(jobId);
        Map<String, String> implied = Map.of("type", Admission.ABANDON, "jobId", jobId);
        return posts.answer(body -> submissions.send(caller, tenant, body, headers, implied));
    }

    @POST
    @Path("jobs/{jobId}/rerun")
    public CompletionStage<Response> rerun(
            @RestPath String jobId, RoutingContext call, UriInfo uri, HttpHeaders headers) {
        Caller caller = callers.require(Role.SUBMITTER, headers);
        String tenant = caller.tenantOf(jobId);
        if (!Collections.disjoint(uri.getQueryParameters().keySet(), List.of("requestId", "downstream", "force"))) {
            throw JobException.invalid(
                    "A rerun's fields go in its body, not in the address. Send, for example, {\"downstream\": true}.");
        }
        Map<String, String> implied = Map.of("type", "rerun", "jobId", jobId);
        return posts.readAndAnswer(call, body -> submissions.sendOptional(caller, tenant, body, headers, implied));
    }

    @GET
    @Path("jobs/{jobId}/logs")
    @Produces("text/plain;charset=UTF-8")
    public Response logs(@RestPath String jobId, HttpHeaders headers) {
        return Response.ok(JobLog.of(lookups.find(callers.require(Role.READER, headers), jobId)))
                .header("X-Content-Type-Options", "nosniff")
                .build();
    }

    @POST
    @Path("wordcount/submit")
    public CompletionStage<Response> submitWordCount(RoutingContext call, HttpHeaders headers) {
        Caller caller = callers.require(Role.SUBMITTER, headers);
        String tenant = caller.tenant();
        return posts.readAndAnswer(
                call, body -> submissions.send(caller, tenant, body, headers, Map.of("type", "wordcount")));
    }

    @GET
    @Path("wordcount/status/{jobId}")
    public CompletionStage<byte[]> wordCountStatus(
            @RestPath String jobId, @RestQuery @Nullable String wait, HttpHeaders headers) {
        return lookups.result(callers.require(Role.READER, headers), jobId, wait);
    }
}
