package dev.bobbin.rest;

import dev.bobbin.access.Caller;
import dev.bobbin.access.Callers;
import dev.bobbin.access.Role;
import dev.bobbin.access.Sessions;
import dev.bobbin.admission.ListQuery;
import dev.bobbin.model.JobError;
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
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/** What the console asks besides jobs and templates. */
@Path("/api")
@Produces(MediaType.APPLICATION_JSON)
@Blocking
public final class ConsoleResource {
    private static final List<String> COUNT_FILTERS = List.of("type", "since", "endedSince", "steps");

    private final Lookups lookups;
    private final Callers callers;
    private final Sessions sessions;
    private final Posts posts;
    private final Submissions submissions;

    /** The error for which a request would be refused, if there is one. */
    record Check(@Nullable JobError error) {}

    ConsoleResource(Lookups lookups, Callers callers, Sessions sessions, Posts posts, Submissions submissions) {
        this.posts = posts;
        this.submissions = submissions;
        this.lookups = lookups;
        this.callers = callers;
        this.sessions = sessions;
    }

    @GET
    @Path("session")
    public byte[] session(HttpHeaders headers) {
        return Json.write(sessions.describe(callers.require(Role.READER, headers)));
    }

    @POST
    @Path("session/end")
    public byte[] signOut() {
        return Json.write(sessions.end());
    }

    @POST
    @Path("check")
    public CompletionStage<Response> check(RoutingContext call, HttpHeaders headers) {
        Caller caller = callers.require(Role.SUBMITTER, headers);
        String tenant = caller.tenant();
        return posts.readAndAnswer(call, body -> {
            Check check = new Check(submissions.check(caller, tenant, body).orElse(null));
            return CompletableFuture.completedFuture(
                    Response.ok(Json.write(check), MediaType.APPLICATION_JSON).build());
        });
    }

    @GET
    @Path("counts")
    public byte[] counts(UriInfo uri, HttpHeaders headers) {
        return Json.write(lookups.count(
                callers.require(Role.READER, headers), new ListQuery(uri.getQueryParameters(), COUNT_FILTERS)));
    }

    @GET
    @Path("jobs/{jobId}/steps")
    public byte[] steps(@RestPath String jobId, HttpHeaders headers) {
        return Json.write(lookups.stepsOf(callers.require(Role.READER, headers), jobId));
    }

    @GET
    @Path("jobs/{jobId}/downstream")
    public byte[] downstream(@RestPath String jobId, HttpHeaders headers) {
        return Json.write(lookups.downstreamOf(callers.require(Role.READER, headers), jobId));
    }
}
