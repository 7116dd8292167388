package dev.bobbin.rest;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.access.Callers;
import dev.bobbin.access.Role;
import dev.bobbin.files.UploadStore;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import dev.bobbin.tenant.Tenant;
import dev.bobbin.tenant.Tenants;
import io.smallrye.common.annotation.Blocking;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.FileNotFoundException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Takes files from callers who have no other way onto the cluster. */
@Path("/api")
@Produces(MediaType.APPLICATION_JSON)
@Blocking
public final class UploadsResource {
    private final Callers callers;
    private final Tenants tenants;
    private final UploadStore uploads;
    private final ClusterCalls cluster;
    private final Duration patience;

    UploadsResource(
            Callers callers,
            Tenants tenants,
            UploadStore uploads,
            ClusterCalls cluster,
            @ConfigProperty(name = "quarkus.http.read-timeout") Duration patience) {
        this.callers = callers;
        this.tenants = tenants;
        this.uploads = uploads;
        this.cluster = cluster;
        this.patience = patience;
    }

    @POST
    @Path("uploads")
    public CompletionStage<Response> upload(
            @RestQuery @Nullable String name, RoutingContext call, HttpHeaders headers) {
        Tenant tenant = tenantOf(headers);
        BodyStream body = new BodyStream(call, patience);
        HttpServerRequest request = call.request();
        return cluster.transfer(tenant.name(), () -> {
                    // Its boundaries and headers would be counted as words.
                    if (String.valueOf(request.getHeader("Content-Type"))
                            .toLowerCase(Locale.ROOT)
                            .startsWith("multipart/")) {
                        throw JobException.invalid(
                                "The body must be the file itself, not a form. With curl, use -X POST -T FILE in place of -F.");
                    }
                    UploadStore.Upload stored = uploads.store(
                            tenant,
                            requireNonNullElse(name, ""),
                            Long.parseLong(requireNonNullElse(request.getHeader("Content-Length"), "0")),
                            request.getHeader("Idempotency-Key"),
                            body);
                    return Response.status(Response.Status.CREATED)
                            .entity(Json.write(stored))
                            .build();
                })
                .whenComplete((answer, failure) -> body.close())
                // Cancelling the stage above would skip the closing.
                .copy();
    }

    @GET
    @Path("uploads")
    public CompletionStage<byte[]> room(@RestQuery boolean list, HttpHeaders headers) {
        Tenant tenant = tenantOf(headers);
        return cluster.run(tenant.name(), () -> Json.write(uploads.roomOf(tenant, list)));
    }

    @DELETE
    @Path("uploads/{uploadId}")
    public CompletionStage<Response> delete(@RestPath String uploadId, HttpHeaders headers) {
        Tenant tenant = tenantOf(headers);
        return cluster.run(tenant.name(), () -> {
            if (!uploads.delete(tenant, uploadId)) {
                throw new FileNotFoundException(
                        "There is no upload " + Texts.quote(uploadId) + ". It may have expired.");
            }
            return Response.noContent().build();
        });
    }

    private Tenant tenantOf(HttpHeaders headers) {
        return tenants.named(callers.require(Role.SUBMITTER, headers).tenant());
    }
}
