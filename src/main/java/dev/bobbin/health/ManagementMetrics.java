package dev.bobbin.health;

import dev.bobbin.access.Tokens;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The metrics on the management port: all of them for its token, and without one only those that name no job. */
@Singleton
@SuppressWarnings("deprecation") // It is the registry that Quarkus serves.
final class ManagementMetrics {
    /** The path of a call that was refused before it reached a resource is recorded as it is, with its job's id. */
    private static final Pattern MAY_NAME_A_JOB = Pattern.compile("[{,](?:job_id=|name=|uri=(?!\"/api/jobs\"))");

    private final Tokens tokens;
    private final Provider<PrometheusMeterRegistry> registry;

    ManagementMetrics(Tokens tokens, Provider<PrometheusMeterRegistry> registry) {
        this.tokens = tokens;
        this.registry = registry;
    }

    void serve(RoutingContext context) {
        String sent = context.request().getHeader(HttpHeaders.AUTHORIZATION);
        if (sent == null) {
            var unused = context.vertx()
                    .executeBlocking(this::anonymous)
                    .onSuccess(text -> context.response()
                            .putHeader(HttpHeaders.CONTENT_TYPE, TextFormat.CONTENT_TYPE_004)
                            .end(text))
                    .onFailure(context::fail);
        } else if (tokens.opensManagement(sent)) {
            context.next();
        } else {
            // Fewer series would look like jobs that have stopped succeeding.
            var unused = context.response()
                    .setStatusCode(401)
                    .putHeader("WWW-Authenticate", "Bearer")
                    .end("This port takes only the token in bobbin.management.token. Send that, or send none to get"
                            + " the metrics that name no job.\n");
        }
    }

    private String anonymous() {
        return registry.get()
                .scrape(TextFormat.CONTENT_TYPE_004)
                .lines()
                .filter(line -> !MAY_NAME_A_JOB.matcher(line).find())
                .collect(Collectors.joining("\n", "", "\n"));
    }
}
