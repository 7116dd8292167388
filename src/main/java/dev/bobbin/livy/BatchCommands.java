package dev.bobbin.livy;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.access.Caller;
import dev.bobbin.admission.Admission;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import dev.bobbin.model.state.JobState;
import dev.bobbin.rest.Lookups;
import dev.bobbin.rest.Posts;
import dev.bobbin.rest.Problems;
import dev.bobbin.rest.Submissions;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Starts and ends batches. Livy's answer needs the job's number, which only the dispatcher can give. */
@Singleton
final class BatchCommands {
    private static final Logger LOG = Logger.getLogger(BatchCommands.class);
    private static final int WITHDRAWAL_TRIES = 30;

    private final Posts posts;
    private final Submissions submissions;
    private final Lookups lookups;
    private final Batches batches;

    BatchCommands(Posts posts, Submissions submissions, Lookups lookups, Batches batches) {
        this.posts = posts;
        this.submissions = submissions;
        this.lookups = lookups;
        this.batches = batches;
    }

    CompletionStage<Response> submit(Caller caller, RoutingContext call, HttpHeaders headers) {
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
                        if (isUnavailable(answer) && key.isEmpty()) {
                            withdraw(caller, tenant, id, headers, WITHDRAWAL_TRIES);
                            return Problems.unavailable(
                                    "The batch could not be recorded in time, and its job " + id
                                            + " is being cancelled."
                                            + " Send it again. With an Idempotency-Key header, a retry finds the first batch instead.");
                        }
                        return isSuccess(answer)
                                ? created(lookups.find(
                                        caller, new JobId(id).within(tenant).value()))
                                : LivyWords.in(answer);
                    });
        });
    }

    CompletionStage<Response> delete(Caller caller, JobId job, HttpHeaders headers) {
        return cancel(caller, job.tenant(), job.value(), headers)
                .thenApply(answer -> isSuccess(answer)
                        ? Response.ok(Json.write(Map.of("msg", "deleted"))).build()
                        : answer);
    }

    /** Cancels a batch whose POST timed out. It may still be accepted, and its caller has no id and will send it again. */
    private void withdraw(Caller caller, String tenant, String jobId, HttpHeaders headers, int triesLeft) {
        var unused = cancel(caller, tenant, jobId, headers)
                .whenCompleteAsync(
                        (answer, failure) -> {
                            boolean answered = failure == null && !isUnavailable(answer);
                            if (!answered && triesLeft > 1) {
                                withdraw(caller, tenant, jobId, headers, triesLeft - 1);
                            } else if (!answered) {
                                LOG.warnf(
                                        "The batch %s, whose caller was told to send it again, could not be cancelled.",
                                        jobId);
                            }
                        },
                        CompletableFuture.delayedExecutor(5, TimeUnit.SECONDS));
    }

    private static boolean isUnavailable(Response answer) {
        return answer.getStatus() == Response.Status.SERVICE_UNAVAILABLE.getStatusCode();
    }

    private CompletionStage<Response> cancel(Caller caller, String tenant, String jobId, HttpHeaders headers) {
        return posts.answer(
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
}
