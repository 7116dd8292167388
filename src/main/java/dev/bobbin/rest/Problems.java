package dev.bobbin.rest;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.access.Authentication;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobException;
import dev.bobbin.model.JobId;
import dev.bobbin.model.Json;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.UnauthorizedException;
import jakarta.inject.Singleton;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.io.FileNotFoundException;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** Every error as an RFC 9457 problem. */
@Singleton
public final class Problems {
    private static final int RETRY_AFTER_SECONDS = 5;

    /** The job id is that of the rejection, where one was recorded. */
    record Problem(
            String type,
            String title,
            int status,
            String detail,
            @Nullable ErrorCode code,
            @Nullable JobId jobId) {}

    private final Authentication authentication;

    Problems(Authentication authentication) {
        this.authentication = authentication;
    }

    @ServerExceptionMapper
    public Response refused(JobException refusal) {
        return of(refusal.error(), null);
    }

    @ServerExceptionMapper
    public Response http(WebApplicationException failure) {
        Response.StatusType status = failure.getResponse().getStatusInfo();
        String detail = status.getStatusCode() == 503 || status.getStatusCode() == 408 ? failure.getMessage() : null;
        if (failure.getCause() instanceof FileNotFoundException missing) {
            detail = missing.getMessage();
        }
        return problem(
                status,
                requireNonNullElse(
                        detail,
                        status.getReasonPhrase()
                                + ". The jobs are under /api/jobs, the templates under /api/templates, and Livy's batches under /livy/batches."),
                null,
                null);
    }

    /** A console whose OIDC session has ended gets 499, on which it reloads to log in again. */
    @ServerExceptionMapper({AuthenticationFailedException.class, UnauthorizedException.class})
    public Response unauthenticated(HttpHeaders headers) {
        Response problem = problem(
                Response.Status.UNAUTHORIZED,
                "The token is missing, unknown or expired. Send Authorization: Bearer TOKEN, or set BOBBIN_TOKEN.",
                null,
                null);
        boolean session =
                authentication.hasBrowserLogin() && "JavaScript".equals(headers.getHeaderString("X-Requested-With"));
        return Response.fromResponse(problem)
                .status(session ? 499 : 401)
                .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                .build();
    }

    static Response of(JobError error, @Nullable JobId rejection) {
        Response.Status status =
                switch (error.code()) {
                    case FORBIDDEN -> Response.Status.FORBIDDEN;
                    case JOB_NOT_FOUND, TEMPLATE_NOT_FOUND -> Response.Status.NOT_FOUND;
                    case CONFLICT -> Response.Status.CONFLICT;
                    case REQUEST_TOO_LARGE -> Response.Status.REQUEST_ENTITY_TOO_LARGE;
                    case TOO_MANY_JOBS -> Response.Status.TOO_MANY_REQUESTS;
                    case INTERNAL_ERROR -> Response.Status.INTERNAL_SERVER_ERROR;
                    default -> Response.Status.BAD_REQUEST;
                };
        return problem(status, error.message(), error.code(), rejection);
    }

    public static Response unavailable(String detail) {
        return problem(Response.Status.SERVICE_UNAVAILABLE, detail, null, null);
    }

    private static Response problem(
            Response.StatusType status, String detail, @Nullable ErrorCode code, @Nullable JobId jobId) {
        int number = status.getStatusCode();
        Response.ResponseBuilder response = Response.status(number)
                .type("application/problem+json")
                .entity(Json.write(new Problem("about:blank", status.getReasonPhrase(), number, detail, code, jobId)));
        if (number == 429 || number == 503) {
            response.header(HttpHeaders.RETRY_AFTER, RETRY_AFTER_SECONDS);
        }
        return response.build();
    }
}
