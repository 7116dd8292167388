package dev.bobbin.rest;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.access.Callers;
import dev.bobbin.access.Role;
import dev.bobbin.files.JobOutputs;
import dev.bobbin.files.WordSearch;
import dev.bobbin.model.Json;
import dev.bobbin.model.state.JobState;
import io.smallrye.common.annotation.Blocking;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** What an ended job has made. */
@Path("/api")
@Produces(MediaType.APPLICATION_JSON)
@Blocking
public final class OutputResource {
    private final Callers callers;
    private final Lookups lookups;
    private final JobOutputs outputs;
    private final ClusterCalls cluster;
    private final Duration patience;

    OutputResource(
            Callers callers,
            Lookups lookups,
            JobOutputs outputs,
            ClusterCalls cluster,
            @ConfigProperty(name = "quarkus.http.read-timeout") Duration patience) {
        this.callers = callers;
        this.lookups = lookups;
        this.outputs = outputs;
        this.cluster = cluster;
        this.patience = patience;
    }

    @GET
    @Path("jobs/{jobId}/output")
    public CompletionStage<byte[]> list(
            @RestPath String jobId, @RestQuery @Nullable String cursor, HttpHeaders headers) {
        JobState job = find(jobId, headers);
        return cluster.run(job.id().tenant(), () -> Json.write(outputs.list(job, requireNonNullElse(cursor, ""))));
    }

    /** It writes the answer itself, and the framework leaves an answer that has ended alone. */
    @GET
    @Path("jobs/{jobId}/output/{name:.+}")
    @Produces(MediaType.WILDCARD)
    public CompletionStage<Response> download(
            @RestPath String jobId, @RestPath String name, RoutingContext call, HttpHeaders headers) {
        JobState job = find(jobId, headers);
        return cluster.transfer(job.id().tenant(), () -> {
            JobOutputs.Found found = outputs.find(job, name);
            new FileAnswer(call.request(), patience).send(found, offset -> outputs.open(job, found, offset));
            return Response.ok().build();
        });
    }

    @GET
    @Path("jobs/{jobId}/words")
    public CompletionStage<byte[]> words(
            @RestPath String jobId,
            @RestQuery @Nullable String q,
            @RestQuery @Nullable String match,
            @RestQuery @Nullable String limit,
            @RestQuery @Nullable String cursor,
            HttpHeaders headers) {
        JobState job = find(jobId, headers);
        WordSearch search = new WordSearch(q, match, limit, cursor);
        return cluster.search(job.id().tenant(), () -> Json.write(search.in(job, outputs)));
    }

    private JobState find(String jobId, HttpHeaders headers) {
        return lookups.find(callers.require(Role.READER, headers), jobId);
    }
}
