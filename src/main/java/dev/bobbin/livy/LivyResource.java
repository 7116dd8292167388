package dev.bobbin.livy;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import dev.bobbin.access.Caller;
import dev.bobbin.access.Callers;
import dev.bobbin.access.Role;
import dev.bobbin.admission.Admission;
import dev.bobbin.dispatch.LiveLogs;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.state.JobState;
import dev.bobbin.rest.ClusterCalls;
import dev.bobbin.rest.Lookups;
import dev.bobbin.rest.Posts;
import dev.bobbin.rest.Problems;
import dev.bobbin.rest.Submissions;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Apache Livy's batch protocol, on the same admission, roles and tenants as the rest of REST. */
@Path("/livy/batches")
@Produces(MediaType.APPLICATION_JSON)
@Blocking
public final class LivyResource {
    private static final byte[] NO_FIELDS = {'{', '}'};
    private static final int USUAL_SIZE = 100;
    private static final int MAX_BATCHES = 1_000;
    /** Livy too keeps only the end of a log, and numbers its lines from there. */
    private static final int LOG_BYTES = 128 << 10;

    record State(long id, String state) {}

    record Log(long id, int from, int total, List<String> log) {}

    private final Callers callers;
    private final Posts posts;
    private final Submissions submissions;
    private final Lookups lookups;
    private final Batches batches;
    private final LiveLogs logs;
    private final ClusterCalls cluster;

    LivyResource(
            Callers callers,
            Posts posts,
            Submissions submissions,
            Lookups lookups,
            Batches batches,
            LiveLogs logs,
            ClusterCalls cluster) {
        this.callers = callers;
        this.posts = posts;
        this.submissions = submissions;
        this.lookups = lookups;
        this.batches = batches;
        this.logs = logs;
        this.cluster = cluster;
    }

    @POST
    public CompletionStage<Response> submit(RoutingContext call, HttpHeaders headers) {
        Caller caller = callers.require(Role.SUBMITTER, headers);
        String tenant = caller.tenant();
        String key = requireNonNullElse(headers.getHeaderString("Idempotency-Key"), "")
                .strip();
        String id = JobId.generated("livy", key.isEmpty() ? UUID.randomUUID().toString() : key)
                .value();
        return posts.readAndAnswer(call, body -> {
            // One that is too large has been cut short, and is refused for that.
            byte[] request = body.length > Admission.MAX_REQUEST_BYTES
                    ? body
                    : Json.write(withId(BatchRequest.translate(body, batches.hadoopUserOf(tenant)), id));
            return submissions
                    .send(caller, tenant, request, headers, Map.of("type", Batches.TYPE))
                    .thenApply(answer -> {
                        if (answer.getStatus() == Response.Status.SERVICE_UNAVAILABLE.getStatusCode()
                                && key.isEmpty()) {
                            // The caller has no id to follow it by, and will send it again.
                            var unused = cancel(caller, tenant, id, headers);
                            return Problems.unavailable(
                                    "The batch could not be recorded in time, and is being cancelled."
                                            + " Send it again. With an Idempotency-Key header, a retry finds the first batch instead.");
                        }
                        return isSuccess(answer)
                                ? created(lookups.find(
                                        caller, new JobId(id).within(tenant).value()))
                                : answer;
                    });
        });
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
    public byte[] batch(@RestPath String id, HttpHeaders headers) {
        return Json.write(batches.describe(batches.find(callers.require(Role.READER, headers), id)));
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
            List<String> lines = new ArrayList<>(logs.read(job, logs.nearTheEnd(job, LOG_BYTES))
                    .text()
                    .lines()
                    .toList());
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
        JobId job = batches.find(caller, id).id();
        return cancel(caller, job.tenant(), job.value(), headers)
                .thenApply(answer -> isSuccess(answer)
                        ? Response.ok(Json.write(Map.of("msg", "deleted"))).build()
                        : answer);
    }

    private CompletionStage<Response> cancel(Caller caller, String tenant, String jobId, HttpHeaders headers) {
        return posts.answer(
                NO_FIELDS,
                body -> submissions.send(caller, tenant, body, headers, Map.of("type", "cancel", "jobId", jobId)));
    }

    private static ObjectNode withId(ObjectNode request, String id) {
        if (request.has("requestId")) {
            throw JobException.invalid("A batch has no 'requestId'. Send it as the Idempotency-Key header.");
        }
        return request.put("requestId", id);
    }

    private Response created(JobState job) {
        return Response.status(Response.Status.CREATED)
                .header(HttpHeaders.LOCATION, "/livy/batches/" + job.sequence())
                .entity(Json.write(batches.describe(job)))
                .build();
    }

    private static boolean isSuccess(Response answer) {
        return answer.getStatusInfo().getFamily() == Response.Status.Family.SUCCESSFUL;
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
