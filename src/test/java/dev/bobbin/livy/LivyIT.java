package dev.bobbin.livy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.jobtype.spark.Sparks;
import dev.bobbin.model.Json;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The calls that Airflow's Livy hook makes, with its headers and its bodies, against a service with two tenants. */
@Tag("long")
class LivyIT {
    private static final String BATCHES = "/livy/batches";

    private static Installation bobbin;
    private static Replica rest;

    @BeforeAll
    static void start() throws IOException {
        Map<String, String> spark = Sparks.settings();
        bobbin = Installation.create();
        spark.forEach(bobbin::set);
        for (String tenant : List.of("red", "blue")) {
            // The cluster has no proxy users; SecureClusterIT runs Spark as one.
            bobbin.set("bobbin.tenants." + tenant + ".run-as", Hadoop.serviceUser())
                    .set("bobbin.tenants." + tenant + ".jars", "file://" + Sparks.apps());
        }
        Map.of("red", "submitter,red", "blue", "submitter,blue", "watcher", "reader,red")
                .forEach((name, roles) -> bobbin.set("bobbin.auth.tokens." + name + ".token", tokenOf(name))
                        .set("bobbin.auth.tokens." + name + ".roles", roles));
        rest = bobbin.start();
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(bobbin).ifPresent(Installation::close);
    }

    @Test
    void anOperatorSubmitsPollsAndDumpsTheLog(@TempDir Path folder) throws IOException {
        ObjectNode body = Sparks.waitingIn(folder)
                .put("name", "Nightly load, 五月")
                .put("driverMemory", "512mb")
                .put("driverCores", "1")
                .put("proxyUser", Hadoop.serviceUser())
                .without("type");
        Replica.Answer posted = rest.post(BATCHES, body, as("red"));
        String failing = pathOf(rest.post(BATCHES, batch().put("className", "Tally"), as("red")));
        assertThat(posted.json().get("id").isIntegralNumber()).isTrue();
        String batch = pathOf(posted);

        await().atMost(Replica.PATIENCE).until(() -> dumpLog(batch).contains("waiting"));
        assertThat(stateOf(batch)).isEqualTo("running");
        await().atMost(Replica.PATIENCE)
                .untilAsserted(
                        () -> assertThat(rest.get(batch, as("red")).json().get("log"))
                                .extracting(JsonNode::asText)
                                .isNotEmpty()
                                .noneMatch(line -> line.contains("/livy/")));
        Sparks.letGoOn(folder);

        await().atMost(Replica.PATIENCE).until(() -> stateOf(batch), "success"::equals);
        assertThat(dumpLog(batch)).containsOnlyOnce("waiting", "went on");
        JsonNode described = rest.get(batch, as("watcher")).json();
        assertThat(described.get("appId").asText()).startsWith("application_");
        assertThat(described.get("name").asText()).isEqualTo("Nightly load, 五月");
        assertThat(described.get("owner").asText()).isEqualTo("red");
        await().atMost(Replica.PATIENCE).until(() -> stateOf(failing), "dead"::equals);
        assertThat(dumpLog(failing))
                .contains("TASK_FAILED: The driver failed: java.lang.IllegalStateException: no input for today");
        assertThat(rest.get(failing + "/log?size=1", as("red")).json().get("log"))
                .extracting(JsonNode::asText)
                .containsExactly("The job's logs have the driver's output.");
    }

    @Test
    void aRetryWithTheSameKeyFindsTheFirstBatchAndADeleteKillsIt() throws IOException {
        ObjectNode body = batch().put("after", "never");
        String batch = pathOf(rest.post(BATCHES, body, as("blue", "Idempotency-Key", "dag 1/run 2")));

        assertThat(pathOf(rest.post(BATCHES, body, as("blue", "Idempotency-Key", "dag 1/run 2"))))
                .isEqualTo(batch);
        assertThat(rest.post(BATCHES, body.put("numExecutors", 9), as("blue", "Idempotency-Key", "dag 1/run 2")))
                .returns(409, Replica.Answer::status)
                .extracting(Replica.Answer::body)
                .asString()
                .contains("Use a new Idempotency-Key")
                .doesNotContain("requestId");
        String other = pathOf(rest.post(BATCHES, body, as("blue")));
        JsonNode page = rest.get(BATCHES + "?from=1&size=5", as("blue")).json();
        assertThat(page.get("total").asInt()).isEqualTo(2);
        assertThat(page.get("sessions"))
                .extracting(listed -> BATCHES + "/" + listed.get("id") + " "
                        + listed.get("state").asText())
                .containsExactly(other + " not_started");

        assertThat(rest.delete(batch, as("blue")).json().get("msg").asText()).isEqualTo("deleted");
        assertThat(rest.get(batch + "/state", as("blue")).json().get("state").asText())
                .isEqualTo("killed");
    }

    @Test
    void rolesAndTenantsBindAsElsewhere() throws IOException {
        String batch = pathOf(rest.post(BATCHES, batch().put("after", "never"), as("red")));

        assertThat(Stream.of(
                                rest.get(batch, as("blue")),
                                rest.get(batch + "/state", as("blue")),
                                rest.get(batch + "/log", as("blue")),
                                rest.delete(batch, as("blue")),
                                rest.get(BATCHES + "/first", as("red")))
                        .map(Replica.Answer::status))
                .containsOnly(404);
        assertThat(Stream.of(
                                rest.delete(batch, as("watcher")),
                                rest.post(BATCHES, batch(), as("watcher")),
                                rest.post(BATCHES, batch().put("proxyUser", "hdfs"), as("red")),
                                rest.post(BATCHES, batch().put("file", "/elsewhere/a.jar"), as("red")))
                        .map(Replica.Answer::status))
                .containsOnly(403);
        assertThat(Stream.of(rest.get(batch), rest.get(batch, as("nobody")), rest.get("/api/jobs", as("red")))
                        .map(Replica.Answer::status))
                .containsOnly(401);
        assertThat(rest.get(batch + "/state", "Authorization", "Bearer " + tokenOf("red"))
                        .body())
                .contains("not_started");
    }

    @Test
    void whatIsNoBatchIsRefusedWithTheReason() throws IOException {
        Map<Replica.Answer, String> reasons = Map.of(
                rest.post("/livy/sessions", Map.of("kind", "pyspark"), as("red")), "no interactive sessions",
                rest.post(BATCHES, "{\"file\": ", as("red")), "not valid JSON",
                rest.post(BATCHES, batch().put("type", "jar"), as("red")), "type 'spark'",
                rest.post(BATCHES, batch().put("numExecutor", 2), as("red")), "Did you mean 'numExecutors'",
                rest.post(BATCHES, batch().put("classname", "A"), as("red")), "Did you mean 'className'",
                rest.post(BATCHES, batch().set("conf", Json.MAPPER.valueToTree(Map.of("spark.jars", "a"))), as("red")),
                        "Use 'jars'",
                rest.get(BATCHES + "?size=many", as("red")), "whole number");

        assertThat(rest.get("/livy/sessions/0/statements", as("red")).body()).contains("no interactive sessions");
        assertThat(rest.get("/batches", "Authorization", "Bearer " + tokenOf("red"))
                        .body())
                .contains("/livy/batches");
        reasons.forEach((answer, reason) -> {
            assertThat(answer.status()).isEqualTo(400);
            assertThat(answer.json().get("detail").asText()).contains(reason);
        });
    }

    private static ObjectNode batch() throws IOException {
        ObjectNode body = Json.MAPPER.createObjectNode().put("file", "file://" + Sparks.apps() + "/tally.jar");
        body.putArray("args").add("throw");
        body.putArray("jars").add("file://" + Sparks.apps() + "/lib one.jar");
        return body;
    }

    private static String pathOf(Replica.Answer posted) {
        assertThat(posted.status()).as(posted.body()).isEqualTo(201);
        return BATCHES + "/" + posted.json().get("id");
    }

    private static String stateOf(String batch) {
        String state = rest.get(batch + "/state", as("red")).json().get("state").asText();
        assertThat(state).isIn("not_started", "starting", "running", "success", "dead", "killed", "error");
        return state;
    }

    private static List<String> dumpLog(String batch) {
        List<String> lines = new ArrayList<>();
        for (int from = 0, total = 0; from <= total; from += 100) {
            JsonNode page = rest.get(batch + "/log?from=" + from + "&size=100", as("red"))
                    .json();
            total = page.get("total").asInt();
            page.get("log").forEach(line -> lines.add(line.asText()));
        }
        return lines;
    }

    /** A connection's login and password. */
    private static String[] as(String caller, String... more) {
        String login = Base64.getEncoder().encodeToString(("airflow:" + tokenOf(caller)).getBytes(UTF_8));
        return Stream.concat(
                        Stream.of(
                                "Authorization",
                                "Basic " + login,
                                "Content-Type",
                                "application/json",
                                "Accept",
                                "application/json"),
                        Stream.of(more))
                .toArray(String[]::new);
    }

    private static String tokenOf(String caller) {
        return "the-token-of:" + caller + "-0123";
    }
}
