package dev.bobbin.rest;

import dev.bobbin.access.Callers;
import dev.bobbin.access.Role;
import dev.bobbin.access.Sessions;
import dev.bobbin.model.Json;
import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import org.jboss.resteasy.reactive.RestPath;

/** What the console asks besides jobs and templates. */
@Path("/api")
@Produces(MediaType.APPLICATION_JSON)
@Blocking
public final class ConsoleResource {
    private static final List<String> COUNT_FILTERS = List.of("type", "since", "endedSince");

    private final Lookups lookups;
    private final Callers callers;
    private final Sessions sessions;

    ConsoleResource(Lookups lookups, Callers callers, Sessions sessions) {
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

    @GET
    @Path("counts")
    public byte[] counts(UriInfo uri, HttpHeaders headers) {
        return Json.write(lookups.count(
                callers.require(Role.READER, headers), new ListQuery(uri.getQueryParameters(), COUNT_FILTERS)));
    }

    @GET
    @Path("jobs/{jobId}/downstream")
    public byte[] downstream(@RestPath String jobId, HttpHeaders headers) {
        return Json.write(lookups.downstreamOf(callers.require(Role.READER, headers), jobId));
    }
}
