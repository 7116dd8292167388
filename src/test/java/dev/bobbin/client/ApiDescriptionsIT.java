package dev.bobbin.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.model.Json;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.TopicLog;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** Holds the served descriptions against what the service really takes and sends. */
class ApiDescriptionsIT {
    private final Workbench bench = Workbench.shared();
    private final Replica rest = bench.rest();
    private final JsonNode openApi = rest.get("/q/openapi?format=json").json();
    private final JsonNode asyncApi = rest.get("/q/asyncapi?format=json").json();

    @Test
    void everyRecordOnTheTopicsFitsAsyncApi() throws IOException {
        bench.upload("api/a.txt", "a");
        List<Object> requests = List.of(
                Workbench.wordCount("api-count").put("name", "api").put("timeout", "1h"),
                Workbench.ingest("api-dry", "/api").put("dryRun", true),
                Workbench.ingest("api-pull", "/api"),
                Workbench.probe("api-jar", "exit", "3"),
                Workbench.wordCount("api-held")
                        .set("after", Json.MAPPER.createArrayNode().add("api-never")),
                Map.of("type", "cancel", "jobId", "api-held"));
        KafkaClients kafka = new KafkaClients(Map.of("bootstrap.servers", bench.kafkaAddress()));
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of());
                TopicLog results = new TopicLog(kafka, address("results"));
                TopicLog events = new TopicLog(kafka, address("events"));
                TopicLog deadLetters = new TopicLog(kafka, address("deadLetters"))) {
            for (Object request : requests) {
                assertFits(
                        asyncApi,
                        asyncApi.at("/channels/requests/messages/request/payload"),
                        Json.MAPPER.valueToTree(request));
                ProducerRecord<byte[], byte[]> record =
                        new ProducerRecord<>(address("requests"), 0, null, Json.write(request));
                record.headers().add("correlation-id", "api".getBytes(UTF_8));
                KafkaClients.get(producer.send(record));
            }
            KafkaClients.get(producer.send(
                    new ProducerRecord<>(address("requests"), "api-junk".getBytes(UTF_8), new byte[] {'?'})));
            results.awaitKey(deadLetters.awaitKey("api-junk").header("bobbin-job-id"));
            for (String id : List.of("api-count", "api-dry", "api-pull", "api-jar", "api-held")) {
                assertThat(results.awaitKey(id).json().get("status").asText()).isNotEqualTo("REJECTED");
                events.awaitKey(id);
            }

            JsonNode result = asyncApi.at("/components/messages/result");
            Stream.concat(results.all().stream(), events.all().stream()).forEach(message -> {
                assertFits(asyncApi, result.get("payload"), message.json());
                assertFits(asyncApi, result.get("headers"), headersOf(message));
                assertThat(message.key()).isEqualTo(message.json().get("jobId").asText());
            });
            deadLetters
                    .all()
                    .forEach(message -> assertFits(
                            asyncApi,
                            asyncApi.at("/channels/deadLetters/messages/deadLetter/headers"),
                            headersOf(message)));
        }
    }

    @Test
    void restsAnswersFitOpenApi() {
        ObjectNode request = Workbench.wordCount("api-rest");

        assertDescribed("post", "/api/jobs", 202, rest.post("/api/jobs", request));
        assertDescribed("get", "/api/jobs/{jobId}", 200, rest.get("/api/jobs/api-rest?wait=1m"));
        assertDescribed("get", "/api/jobs/{jobId}/output", 200, rest.get("/api/jobs/api-rest/output"));
        assertDescribed("get", "/api/jobs/{jobId}/output/{name}", 404, rest.get("/api/jobs/api-rest/output/none"));
        assertDescribed("get", "/api/jobs/{jobId}/words", 200, rest.get("/api/jobs/api-rest/words"));
        assertDescribed("post", "/api/uploads", 201, rest.post("/api/uploads", "words"));
        assertDescribed("get", "/api/uploads", 200, rest.get("/api/uploads"));
        assertDescribed("post", "/api/wordcount/submit", 200, rest.post("/api/wordcount/submit", request));
        assertDescribed("post", "/api/jobs", 409, rest.post("/api/jobs", request.put("top", 1)));
        assertDescribed("post", "/api/jobs", 403, rest.post("/api/jobs", request.put("outputPath", "/etc")));
        assertDescribed("post", "/api/jobs", 413, rest.post("/api/jobs", new byte[300_000]));
        assertDescribed("post", "/api/jobs/{jobId}/rerun", 202, rest.post("/api/jobs/api-rest/rerun", "{}"));
        assertDescribed("post", "/api/jobs/{jobId}/cancel", 200, rest.post("/api/jobs/api-rest/cancel", ""));
        assertDescribed("get", "/api/jobs/{jobId}/logs", 200, rest.get("/api/jobs/api-rest/logs"));
        assertDescribed("get", "/api/jobs/{jobId}/logs/live", 200, rest.get("/api/jobs/api-rest/logs/live"));
        assertDescribed("get", "/api/wordcount/status/{jobId}", 404, rest.get("/api/wordcount/status/api-none"));
        assertDescribed("get", "/api/jobs", 200, rest.get("/api/jobs?limit=1"));
        assertDescribed("get", "/api/jobs", 200, rest.get("/api/jobs?limit=1000"));
        assertDescribed("get", "/api/jobs/{jobId}/downstream", 200, rest.get("/api/jobs/api-rest/downstream"));
        assertDescribed("post", "/api/check", 200, rest.post("/api/check", request));
        assertDescribed("get", "/api/counts", 200, rest.get("/api/counts?endedSince=1h"));
        assertDescribed("get", "/api/counts", 400, rest.get("/api/counts?name=api"));
        assertDescribed("get", "/api/session", 200, rest.get("/api/session"));
        assertDescribed("post", "/api/session/end", 200, rest.post("/api/session/end", ""));
        assertDescribed("post", "/api/cancel", 200, rest.post("/api/cancel?all=true&dryRun=true", ""));
        assertDescribed("post", "/api/cancel", 400, rest.post("/api/cancel", ""));
        assertDescribed("post", "/api/dispatch/pause", 200, rest.post("/api/dispatch/pause", "{\"reason\": \"api\"}"));
        assertDescribed("post", "/api/dispatch/resume", 200, rest.post("/api/dispatch/resume", ""));
        assertDescribed("get", "/api/dispatch", 200, rest.get("/api/dispatch"));
        assertDescribed("get", "/api/jobs", 400, rest.get("/api/jobs?limit=0"));
    }

    @Test
    void templatesAnswersFitOpenApi() {
        String one = "/api/templates/{name}";
        ObjectNode step = Workbench.wordCount("").put("id", "count").without("requestId");
        Map<String, Object> template = Map.of(
                "paused", true,
                "schedule", Map.of("cron", "* * * * * *"),
                "request", Map.of("type", "pipeline", "steps", List.of(step)));
        String range = "\"from\": \"2025-01-01T00:00\", \"to\": \"2025-01-01T00:00\"";

        assertDescribed("put", one, 200, rest.put("/api/templates/api", template));
        assertDescribed("post", one + "/run", 200, rest.post("/api/templates/api/run", Map.of("dryRun", true)));
        assertDescribed("post", one + "/run", 202, rest.post("/api/templates/api/run", ""));
        assertDescribed(
                "post",
                one + "/backfill",
                200,
                rest.post("/api/templates/api/backfill", "{\"dryRun\": true, " + range + "}"));
        Replica.Answer backfill = rest.post("/api/templates/api/backfill", "{" + range + "}");
        assertDescribed("post", one + "/backfill", 202, backfill);
        rest.awaitEnd(backfill.json().get("jobId").asText());
        await().until(() -> !rest.get("/api/templates/api").json().get("skips").isEmpty());
        assertDescribed("get", "/api/jobs", 200, rest.get("/api/jobs?template=api"));
        assertDescribed("get", one, 200, rest.get("/api/templates/api"));
        assertDescribed("get", "/api/templates", 200, rest.get("/api/templates"));
        assertDescribed("post", one + "/pause", 200, rest.post("/api/templates/api/pause", ""));
        assertDescribed("delete", one, 200, rest.delete("/api/templates/api"));
        assertDescribed("post", one + "/resume", 404, rest.post("/api/templates/api/resume", ""));
    }

    @Test
    void theRequestSchemaRefusesWhatTheServiceRefuses() {
        JsonNode schema = rest.get("/q/schemas/Request.json").json();
        assertThat(problems(schema, Workbench.wordCount("api-good"))).isEmpty();

        assertThat(List.of(
                        Workbench.wordCount("api-bad").put("topp", 1),
                        Workbench.wordCount("api-bad").put("top", 1_001),
                        Workbench.wordCount("api-bad").put("inputFrom", "api-pull"),
                        Workbench.wordCount("api-bad").put("tokenizer", "french"),
                        Workbench.wordCount("api bad"),
                        Workbench.ingest("api-bad", "/").put("maxAttempts", 11),
                        Workbench.probe("api-bad").<ObjectNode>without("jar")))
                .allSatisfy(request -> {
                    assertThat(problems(schema, request)).isNotEmpty();
                    assertThat(rest.post("/api/jobs", request).status()).isEqualTo(400);
                });
    }

    @Test
    void theYamlSaysWhatTheJsonSays() {
        assertThat(Json.MAPPER.<JsonNode>valueToTree(
                        new Yaml().load(rest.get("/q/openapi").body())))
                .isEqualTo(openApi);
        assertThat(asyncApi.at("/components/schemas")).isEqualTo(openApi.at("/components/schemas"));
        assertThat(rest.get("/q/schemas/Nothing.json").status()).isEqualTo(404);
    }

    private String address(String channel) {
        return asyncApi.at("/channels/" + channel + "/address").asText();
    }

    private void assertDescribed(String method, String path, int status, Replica.Answer answer) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        JsonNode response = openApi.get("paths").path(path).path(method).at("/responses/" + status);
        response =
                response.has("$ref") ? openApi.at(response.get("$ref").asText().substring(1)) : response;
        String type = answer.headers().firstValue("Content-Type").orElseThrow().replaceFirst(";.*", "");
        assertFits(
                openApi,
                response.path("content").path(type).required("schema"),
                type.endsWith("json")
                        ? answer.json()
                        : com.fasterxml.jackson.databind.node.TextNode.valueOf(answer.body()));
    }

    /** Readers must allow new fields, but here a field that the schema lacks is a fault. */
    private static void assertFits(JsonNode document, JsonNode schema, JsonNode message) {
        ObjectNode whole = ((ObjectNode) schema.deepCopy())
                .set("components", document.get("components").deepCopy());
        for (JsonNode named : whole.at("/components/schemas")) {
            if (named.has("properties")) {
                ((ObjectNode) named).put("additionalProperties", false);
            }
        }
        assertThat(problems(whole, message)).as("%s", message).isEmpty();
    }

    private static Set<ValidationMessage> problems(JsonNode schema, JsonNode message) {
        return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
                .getSchema(
                        schema,
                        SchemaValidatorsConfig.builder()
                                .formatAssertionsEnabled(true)
                                .build())
                .validate(message);
    }

    private static JsonNode headersOf(TopicLog.Message message) {
        ObjectNode headers = Json.MAPPER.createObjectNode();
        message.record().headers().forEach(header -> headers.put(header.key(), new String(header.value(), UTF_8)));
        return headers;
    }
}
