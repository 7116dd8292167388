package dev.bobbin.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import dev.bobbin.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/** OpenAPI, AsyncAPI and JSON Schema documents that stand alone, each made from {@code api/schemas.yaml}. */
public final class ApiDescriptions {
    private static final String SCHEMAS = "schemas.yaml";

    private ApiDescriptions() {}

    public static ObjectNode openApi(String version) {
        return bundled("openapi.yaml", version);
    }

    public static ObjectNode asyncApi(String version, String topicPrefix) {
        ObjectNode document = bundled("asyncapi.yaml", version);
        for (JsonNode channel : document.get("channels")) {
            if (channel.has("address")) {
                ((ObjectNode) channel)
                        .put(
                                "address",
                                topicPrefix + channel.get("address").asText().substring("bobbin".length()));
            }
        }
        return document;
    }

    public static Optional<ObjectNode> jsonSchema(String name) {
        JsonNode schemas =
                read(SCHEMAS, "#/components/schemas/", "#/definitions/").at("/components/schemas");
        return schemas.optional(name)
                .map(schema -> Json.MAPPER
                        .createObjectNode()
                        .put("$schema", "http://json-schema.org/draft-07/schema#")
                        .put("title", name)
                        .<ObjectNode>setAll((ObjectNode) schema)
                        .set("definitions", schemas));
    }

    private static ObjectNode bundled(String file, String version) {
        ObjectNode document = read(file, SCHEMAS + "#", "#");
        document.withObject("/info").put("version", version);
        document.withObject("/components")
                .set("schemas", read(SCHEMAS, "#", "#").at("/components/schemas"));
        return document;
    }

    /** Jackson's own YAML reader does not resolve anchors. */
    private static ObjectNode read(String file, String references, String movedTo) {
        try {
            String yaml = Resources.toString(Resources.getResource(ApiDescriptions.class, "/api/" + file), UTF_8);
            LoaderOptions options = new LoaderOptions();
            options.setMaxAliasesForCollections(1_000);
            return Json.MAPPER.valueToTree(new Yaml(options).load(yaml.replace(references, movedTo)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
