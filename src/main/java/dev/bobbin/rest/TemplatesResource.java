package dev.bobbin.rest;

import dev.bobbin.access.Caller;
import dev.bobbin.access.Callers;
import dev.bobbin.access.Role;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.RequestTypes;
import io.smallrye.common.annotation.Blocking;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;

/** Templates over REST. A change takes the same path to the dispatcher as any other request. */
@Path("/api/templates")
@Produces(MediaType.APPLICATION_JSON)
@Blocking
public final class TemplatesResource {
    private final Submissions submissions;
    private final Posts posts;
    private final TemplateLookups lookups;
    private final Callers callers;

    TemplatesResource(Submissions submissions, Posts posts, TemplateLookups lookups, Callers callers) {
        this.submissions = submissions;
        this.posts = posts;
        this.lookups = lookups;
        this.callers = callers;
    }

    @GET
    public byte[] list(UriInfo uri, HttpHeaders headers) {
        return Json.write(lookups.list(callers.require(Role.READER, headers), uri.getQueryParameters()));
    }

    @GET
    @Path("{name}")
    public byte[] one(@RestPath String name, UriInfo uri, HttpHeaders headers) {
        return Json.write(lookups.one(callers.require(Role.READER, headers), name, uri.getQueryParameters()));
    }

    @PUT
    @Path("{name}")
    public CompletionStage<Response> apply(@RestPath String name, RoutingContext call, HttpHeaders headers) {
        return send(Role.EDITOR, RequestTypes.TEMPLATE, name, call, headers);
    }

    @DELETE
    @Path("{name}")
    public CompletionStage<Response> delete(@RestPath String name, RoutingContext call, HttpHeaders headers) {
        return send(Role.EDITOR, RequestTypes.DELETE_TEMPLATE, name, call, headers);
    }

    @POST
    @Path("{name}/run")
    public CompletionStage<Response> run(@RestPath String name, RoutingContext call, HttpHeaders headers) {
        return send(Role.SUBMITTER, RequestTypes.RUN, name, call, headers);
    }

    @POST
    @Path("{name}/backfill")
    public CompletionStage<Response> backfill(@RestPath String name, RoutingContext call, HttpHeaders headers) {
        return send(Role.SUBMITTER, RequestTypes.BACKFILL, name, call, headers);
    }

    @POST
    @Path("{name}/pause")
    public CompletionStage<Response> pause(@RestPath String name, RoutingContext call, HttpHeaders headers) {
        return send(Role.EDITOR, RequestTypes.PAUSE, name, call, headers);
    }

    @POST
    @Path("{name}/resume")
    public CompletionStage<Response> resume(@RestPath String name, RoutingContext call, HttpHeaders headers) {
        return send(Role.EDITOR, RequestTypes.RESUME, name, call, headers);
    }

    private CompletionStage<Response> send(
            Role role, String type, String name, RoutingContext call, HttpHeaders headers) {
        Caller caller = callers.require(role, headers);
        String tenant =
                JobId.tenantNamedBy(name).isPresent() ? TemplateLookups.tenantOf(caller, name) : caller.tenant();
        // A dryRun in the address that went unnoticed would start real work.
        if (!call.queryParams().isEmpty()) {
            throw JobException.invalid(
                    "This request's fields go in its body, not in the address. Send, for example, {\"dryRun\": true}.");
        }
        Map<String, String> implied = Map.of(
                "type",
                type,
                type.equals(RequestTypes.TEMPLATE) ? "name" : "template",
                JobId.isValid(name) ? new JobId(name).name() : name);
        return posts.readAndAnswer(call, body -> submissions.sendOptional(caller, tenant, body, headers, implied));
    }
}
