package dev.bobbin.rest;

import dev.bobbin.access.Authentication;
import dev.bobbin.access.ManagementSettings;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response;
import java.util.OptionalInt;

/** Keeps other sites' pages from using a browser's place on loopback, or its session, to reach the jobs. */
@Singleton
final class OriginGuard {
    private static final int BEFORE_AUTHENTICATION = 1_000;

    private final boolean loopbackOnly;
    private final OptionalInt managementPort;

    OriginGuard(Authentication authentication, ManagementSettings management) {
        this.loopbackOnly = authentication.reliesOnLoopback();
        this.managementPort = management.port();
    }

    void register(@Observes Filters filters) {
        filters.register(this::check, BEFORE_AUTHENTICATION);
    }

    private void check(RoutingContext context) {
        HttpServerRequest request = context.request();
        HostAndPort host = request.authority();
        boolean management =
                managementPort.equals(OptionalInt.of(request.localAddress().port()));
        // A page whose name has been pointed at 127.0.0.1 counts as the same origin, but still sends that name.
        if (loopbackOnly && !management && host != null && !Authentication.isLoopback(host.host())) {
            refuse(
                    context,
                    "Without authentication the service answers only to localhost. Use that name, or turn on authentication.");
        } else if (isFromAnotherOrigin(request)) {
            refuse(
                    context,
                    "A page from another origin may not call the service. Use its own console, or call it from a server.");
        } else {
            context.next();
        }
    }

    private static boolean isFromAnotherOrigin(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader("Origin");
        if (site != null) {
            boolean followsLink =
                    request.method().equals(HttpMethod.GET) && "navigate".equals(request.getHeader("Sec-Fetch-Mode"));
            return !site.equals("same-origin") && !site.equals("none") && !followsLink;
        }
        // Browsers leave the first header out over plain HTTP, except on loopback.
        return origin != null
                && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(String.valueOf(request.authority()));
    }

    private static void refuse(RoutingContext context, String detail) {
        Response problem = Problems.of(new JobError(ErrorCode.FORBIDDEN, detail), null);
        var unused = context.response()
                .setStatusCode(problem.getStatus())
                .putHeader("Content-Type", problem.getMediaType().toString())
                .end(Buffer.buffer((byte[]) problem.getEntity()));
    }
}
