package dev.bobbin.health;

import dev.bobbin.access.Authentication;
import dev.bobbin.access.ManagementSettings;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.quarkus.vertx.http.runtime.VertxHttpRecorder;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletionException;

/** Moves health and metrics to a port of their own, where one is set, and serves nothing else there. */
@Singleton
public final class ManagementPort {
    private static final int FIRST = 2_000;

    private final ManagementSettings settings;
    private final String host;
    private final ManagementMetrics metrics;

    ManagementPort(ManagementSettings settings, Authentication authentication, ManagementMetrics metrics) {
        this.metrics = metrics;
        this.settings = settings;
        this.host = settings.host().orElseGet(authentication::host);
    }

    /** Quarkus closes it with its own. */
    public void open(Vertx vertx) {
        settings.port().ifPresent(port -> {
            try {
                vertx.createHttpServer(new HttpServerOptions().setHost(host).setPort(port))
                        .requestHandler(
                                request -> VertxHttpRecorder.getRootHandler().handle(request))
                        .listen()
                        .toCompletionStage()
                        .toCompletableFuture()
                        .join();
            } catch (CompletionException e) {
                throw new ConfigurationException("Bobbin cannot listen on " + host + ":" + port + ": "
                        + Finding.cause(e) + ". Check bobbin.management.port and .host.");
            }
        });
    }

    void register(@Observes Filters filters) {
        settings.port().ifPresent(port -> filters.register(context -> route(context, port), FIRST));
    }

    private void route(RoutingContext context, int port) {
        String path = context.normalizedPath();
        boolean isMetrics = path.startsWith("/q/metrics");
        boolean belongsThere = isMetrics || path.startsWith("/q/health");
        if (belongsThere != (context.request().localAddress().port() == port)) {
            var unused = context.response().setStatusCode(404).end();
        } else if (isMetrics) {
            metrics.serve(context);
        } else {
            context.next();
        }
    }
}
