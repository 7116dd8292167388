package dev.bobbin.livy;

import com.google.common.primitives.Ints;
import dev.bobbin.access.Caller;
import dev.bobbin.access.Callers;
import dev.bobbin.access.Role;
import dev.bobbin.dispatch.LiveLogs;
import dev.bobbin.engine.logs.LogCursor;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Json;
import dev.bobbin.model.state.JobState;
import dev.bobbin.rest.ClusterCalls;
import io.smallrye.common.annotation.Blocking;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Apache Livy's batch protocol, on the same admission, roles and tenants as the rest of REST. */
@Path("/livy/batches")
@Produces(MediaType.APPLICATION_JSON)
@Blocking
public final class LivyResource {
    private static final int USUAL_SIZE = 100;
    private static final int MAX_BATCHES = 1_000;
    /** Livy too keeps only the end of a log, and numbers its lines from there. */
    private static final int LOG_BYTES = 128 << 10;

    private static final int SHORT_LOG_BYTES = 8 << 10;
    private static final int SHORT_LOG_SECONDS = 2;

    record State(long id, String state) {}

    record Log(long id, int from, int total, List<String> log) {}

    private final Callers callers;
    private final Batches batches;
    private final BatchCommands commands;
    private final LiveLogs logs;
    private final ClusterCalls cluster;

    LivyResource(Callers callers, Batches batches, BatchCommands commands, LiveLogs logs, ClusterCalls cluster) {
        this.callers = callers;
        this.batches = batches;
        this.commands = commands;
        this.logs = logs;
        this.cluster = cluster;
    }

    @POST
    public CompletionStage<Response> submit(RoutingContext call, HttpHeaders headers) {
        return commands.submit(callers.require(Role.SUBMITTER, headers), call, headers);
    }

    @GET
    public byte[] list(@RestQuery @Nullable String from, @RestQuery @Nullable String size, HttpHeaders headers) {
        return Json.write(batches.list(
                callers.require(Role.READER, headers),
                Math.max(0, number("from", from, 0)),
                Math.min(MAX_BATCHES, sizeOf(size))));
    }

    @GET
    @Path("{id}")
    public CompletionStage<byte[]> batch(@RestPath String id, HttpHeaders headers) {
        JobState job = batches.find(callers.require(Role.READER, headers), id);
        if (job.status() != JobStatus.RUNNING) {
            return CompletableFuture.completedFuture(Json.write(batches.describe(job)));
        }
        // Clients poll this for the state, which they must get while the cluster is away.
        return cluster.run(job.id().tenant(), () -> lastLines(job, SHORT_LOG_BYTES))
                .completeOnTimeout(List.of(), SHORT_LOG_SECONDS, TimeUnit.SECONDS)
                .exceptionally(unreadable -> List.of())
                .thenApply(output -> Json.write(batches.describe(job, output)));
    }

    @GET
    @Path("{id}/state")
    public byte[] state(@RestPath String id, HttpHeaders headers) {
        JobState job = batches.find(callers.require(Role.READER, headers), id);
        return Json.write(new State(job.sequence(), Batch.stateOf(job)));
    }

    /** Without {@code from}, the last lines. */
    @GET
    @Path("{id}/log")
    public CompletionStage<byte[]> log(
            @RestPath String id,
            @RestQuery @Nullable String from,
            @RestQuery @Nullable String size,
            HttpHeaders headers) {
        JobState job = batches.find(callers.require(Role.READER, headers), id);
        int asked = number("from", from, -1);
        int count = sizeOf(size);
        return cluster.run(job.id().tenant(), () -> {
            List<String> lines = new ArrayList<>(lastLines(job, LOG_BYTES));
            lines.addAll(Batch.linesAbout(job, batches.waitsOf(job)));
            int first = asked < 0 ? Math.max(0, lines.size() - count) : asked;
            return Json.write(new Log(
                    job.sequence(),
                    first,
                    lines.size(),
                    lines.stream().skip(first).limit(count).toList()));
        });
    }

    @DELETE
    @Path("{id}")
    public CompletionStage<Response> delete(@RestPath String id, HttpHeaders headers) {
        Caller caller = callers.require(Role.SUBMITTER, headers);
        return commands.delete(caller, batches.find(caller, id).id(), headers);
    }

    private List<String> lastLines(JobState job, int bytes) throws IOException {
        LogCursor start = logs.nearTheEnd(job, bytes);
        boolean startsInALine = start.offset() > 0;
        return logs.read(job, start).text().lines().skip(startsInALine ? 1 : 0).toList();
    }

    /** To Livy a negative size means all. */
    private static int sizeOf(@Nullable String size) {
        int asked = number("size", size, USUAL_SIZE);
        return asked < 0 ? Integer.MAX_VALUE : asked;
    }

    private static int number(String name, @Nullable String text, int unlessGiven) {
        return text == null
                ? unlessGiven
                : Optional.ofNullable(Ints.tryParse(text))
                        .orElseThrow(() -> JobException.invalid("'" + name + "' must be a whole number."));
    }
}
