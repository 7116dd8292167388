package dev.bobbin.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.access.Callers;
import dev.bobbin.access.Role;
import dev.bobbin.admission.Admission;
import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.RestPath;

/** Lets an admin end a job that can neither publish nor stop. */
@Path("/api/jobs/{jobId}/abandon")
@Produces(MediaType.APPLICATION_JSON)
@Blocking
public final class AbandonResource {
    private final Submissions submissions;
    private final Posts posts;
    private final Callers callers;

    AbandonResource(Submissions submissions, Posts posts, Callers callers) {
        this.submissions = submissions;
        this.posts = posts;
        this.callers = callers;
    }

    @POST
    public CompletionStage<Response> abandon(@RestPath String jobId, HttpHeaders headers) {
        String tenant = callers.require(Role.ADMIN, headers).tenantOf(jobId);
        return posts.answer(
                "{}".getBytes(UTF_8),
                body -> submissions.send(tenant, body, headers, Map.of("type", Admission.ABANDON, "jobId", jobId)));
    }
}
