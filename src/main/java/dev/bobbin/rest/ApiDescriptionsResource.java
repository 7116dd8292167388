package dev.bobbin.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.kafka.TopicSettings;
import dev.bobbin.model.Json;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Serves the descriptions as Quarkus serves its own: YAML, unless {@code ?format=json} or {@code Accept} asks for JSON. */
@Path("/q")
public final class ApiDescriptionsResource {
    private final String version;
    private final String topicPrefix;

    ApiDescriptionsResource(
            @ConfigProperty(name = "quarkus.application.version") String version, TopicSettings topics) {
        this.version = version;
        this.topicPrefix = topics.prefix();
    }

    @GET
    @Path("openapi")
    public Response openApi(@RestQuery @Nullable String format, HttpHeaders headers) {
        return asAsked(ApiDescriptions.openApi(version), format, headers);
    }

    @GET
    @Path("asyncapi")
    public Response asyncApi(@RestQuery @Nullable String format, HttpHeaders headers) {
        return asAsked(ApiDescriptions.asyncApi(version, topicPrefix), format, headers);
    }

    @GET
    @Path("schemas/{name}.json")
    public Response jsonSchema(@RestPath String name) {
        return json(ApiDescriptions.jsonSchema(name).orElseThrow(NotFoundException::new));
    }

    private static Response asAsked(JsonNode document, @Nullable String format, HttpHeaders headers) {
        if (format == null
                ? headers.getAcceptableMediaTypes().contains(MediaType.APPLICATION_JSON_TYPE)
                : format.equalsIgnoreCase("json")) {
            return json(document);
        }
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        String yaml = new Yaml(options).dump(Json.MAPPER.convertValue(document, Object.class));
        return Response.ok(yaml, "application/yaml;charset=UTF-8").build();
    }

    private static Response json(JsonNode document) {
        return Response.ok(Json.write(document), MediaType.APPLICATION_JSON).build();
    }
}
