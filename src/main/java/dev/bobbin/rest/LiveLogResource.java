package dev.bobbin.rest;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bobbin.access.Callers;
import dev.bobbin.access.Role;
import dev.bobbin.dispatch.LiveLogs;
import dev.bobbin.engine.logs.LogCursor;
import dev.bobbin.engine.logs.LogPage;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.state.JobState;
import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** What a job prints, piece by piece while it runs. */
@Path("/api")
@Produces(MediaType.APPLICATION_JSON)
@Blocking
public final class LiveLogResource {
    record Answer(JobId jobId, @JsonUnwrapped LogPage page) {}

    private final Callers callers;
    private final Lookups lookups;
    private final LiveLogs logs;
    private final ClusterCalls cluster;

    LiveLogResource(Callers callers, Lookups lookups, LiveLogs logs, ClusterCalls cluster) {
        this.callers = callers;
        this.lookups = lookups;
        this.logs = logs;
        this.cluster = cluster;
    }

    @GET
    @Path("jobs/{jobId}/logs/live")
    public CompletionStage<byte[]> read(
            @RestPath String jobId,
            @RestQuery @Nullable String cursor,
            @RestQuery @Nullable String tail,
            HttpHeaders headers) {
        JobState job = lookups.find(callers.require(Role.READER, headers), jobId);
        LogCursor given = cursor == null ? LogCursor.START : LogCursor.parse(cursor);
        if (tail != null && !tail.matches("\\d{1,18}")) {
            throw JobException.invalid("'tail' must be a number of bytes.");
        }
        return cluster.run(job.id().tenant(), () -> {
            LogCursor from = cursor == null && tail != null ? logs.nearTheEnd(job, Long.parseLong(tail)) : given;
            return Json.write(new Answer(job.id(), logs.read(job, from)));
        });
    }
}
