package dev.bobbin.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.client.Shell;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.model.Json;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.WebhookReceiver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** An operator's day on one installation with two tenants: who did what, cancelling many, maintenance and webhooks. */
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OperatingIT {
    private static final String SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
    private static final Map<String, String> ROLES =
            Map.of("ops", "admin", "ann", "submitter,red", "eve", "reader,red");

    private final int managementPort = Ports.free();
    private final Jobs jobs = new Jobs();
    private final Installation bobbin = Installation.create();
    private WebhookReceiver everything;
    private WebhookReceiver chat;
    /** It takes connections and never answers. */
    private ServerSocket silent;

    @BeforeAll
    void start() throws IOException {
        everything = new WebhookReceiver();
        chat = new WebhookReceiver();
        silent = new ServerSocket(Ports.free(), 50, InetAddress.getLoopbackAddress());
        ROLES.forEach((name, roles) -> bobbin.set("bobbin.auth.tokens." + name + ".token", tokenOf(name))
                .set("bobbin.auth.tokens." + name + ".roles", roles));
        bobbin.set("bobbin.tenants.red.paths", "/jobs")
                .set("bobbin.tenants.red.reply-topics", bobbin.topic("answers"))
                .set("bobbin.shared-requests", true)
                .set("bobbin.paths.allowed", "/jobs")
                .set("bobbin.topics.admin", bobbin.topic("requests"))
                .set("bobbin.webhooks.all.url", everything.url())
                .set("bobbin.webhooks.all.secret", SECRET)
                .set("bobbin.webhooks.chat.url", chat.url())
                .set("bobbin.webhooks.chat.format", "slack")
                .set("bobbin.webhooks.chat.on", "Failed")
                .set("bobbin.webhooks.chat.tenant", "red")
                .set("bobbin.webhooks.silent.url", "http://127.0.0.1:" + silent.getLocalPort())
                .set("bobbin.management.port", managementPort);
        startReplica();
    }

    @AfterAll
    void stop() throws IOException {
        bobbin.close();
        everything.close();
        chat.close();
        silent.close();
    }

    @Test
    void cancellingByFilterShowsItsJobsFirstStaysInTheCallersTenantsAndSaysWho() {
        for (String id : List.of("many-1", "many-2")) {
            post("ann", "/api/jobs", jobs.waiting(id).put("name", "many"));
        }
        post("ann", "/api/jobs", jobs.waiting("many-other"));
        post("ops", "/api/jobs", jobs.waiting("many-3").put("name", "many"));

        for (String slip : List.of(
                "", "?name=", "?name=&status=pending", "?nmae=many", "?name=many&limit=1", "?name=many&dryRun")) {
            assertThat(post("ann", "/api/cancel" + slip, "").status()).as(slip).isEqualTo(400);
        }
        assertThat(post("ann", "/api/cancel?name=many", "{\"dryRun\": true}").status())
                .isEqualTo(400);
        assertThat(post("eve", "/api/cancel?name=many", "").status()).isEqualTo(403);
        assertThat(post("ops", "/api/cancel?name=many&dryRun=true", "").json().get("jobIds"))
                .extracting(JsonNode::asText)
                .containsExactly("many-3", "red~many-1", "red~many-2");

        Shell.Run run = as("ann", "bobbin cancel --name many --status pending");
        assertThat(run.out().lines()).containsExactly("red~many-1", "red~many-2");
        assertThat(run.err()).contains("Cancelled 2 jobs.");
        assertThat(get("/api/jobs?status=pending&search=many").get("jobs").findValuesAsText("jobId"))
                .containsExactly("many-3", "red~many-other");

        post("ops", "/api/jobs/red~many-2/rerun", "{\"requestId\": \"many-again\"}");
        assertThat(post("ops", "/api/cancel?search=many", "")
                        .json()
                        .get("count")
                        .asInt())
                .isEqualTo(3);
        assertThat(Stream.of("red~many-2", "red~many-other", "red~many-again").map(id -> get("/api/jobs/" + id)))
                .extracting(job -> job.path("submittedBy").asText() + " "
                        + job.path("cancelledBy").asText())
                .containsExactly("ann ann", "ann ops", "ops ops");
        await().untilAsserted(() -> assertThat(bobbin.replica().process().output())
                .contains(
                        "Job red~many-2 was submitted by ann",
                        "Job red~many-other was cancelled by ops",
                        "Job red~many-again was submitted as a rerun of red~many-2 by ops"));
    }

    @Test
    void onlyAnAdminOrAnAdminTopicCanPauseDispatch() {
        Map<String, Object> pause = Map.of("type", "maintenance", "paused", true, "requestId", "pause");

        assertThat(post("ann", "/api/dispatch/pause", "").status()).isEqualTo(403);
        assertThat(post("ann", "/api/jobs", pause).status()).isEqualTo(403);
        bobbin.sendAs("red", pause);
        JsonNode refusal = bobbin.log("red.results")
                .awaitFirst(result -> result.json().path("submittedBy").asText().equals(bobbin.topic("red.requests"))
                        && result.json().path("requestId").asText().equals("pause"))
                .json();
        assertThat(Jobs.errorCode(refusal)).isEqualTo("FORBIDDEN");
        assertThat(get("/api/dispatch").get("paused").asBoolean()).isFalse();

        bobbin.send(pause);
        await().atMost(Replica.PATIENCE)
                .until(() -> get("/api/dispatch").get("paused").asBoolean());
        assertThat(get("/api/dispatch").get("by").asText()).isEqualTo(bobbin.topic("requests"));
        assertThat(as("ops", "bobbin maintenance off").out()).contains("Maintenance is off", "set by ops");
    }

    @Test
    void theChatHookHearsOnlyOfItsTenantsFailures() {
        bobbin.run(jobs.local("lost-elsewhere").put("inputPaths", "/jobs/none"));
        post("ann", "/api/jobs", jobs.local("lost").put("inputPaths", "/jobs/<!channel>"));

        assertThat(chat.awaitFirst(call -> true).json().get("text").asText())
                .contains(
                        "`lost` of `red` ended as FAILED",
                        "Submitted by: `ann`",
                        "INPUT_NOT_FOUND",
                        "&lt;!channel&gt;");
        assertThat(chat.all()).hasSize(1);
    }

    @Test
    void maintenanceRepliesAndWebhooksOutlastARestart() throws Exception {
        everything.answerWith(307, Map.of("Location", chat.url()));
        jobs.assertRight(bobbin.run(jobs.local("before")));
        WebhookReceiver.Received refused = everything.awaitFirst(call -> isAbout(call, "before"));
        // A pipeline that has started cannot end during maintenance, so --wait must not wait for it.
        JsonNode step = jobs.waiting("").put("id", "step").without("requestId");
        assertThat(post("ann", "/api/jobs", Map.of("type", "pipeline", "steps", List.of(step)))
                        .json()
                        .path("status")
                        .asText())
                .isEqualTo("RUNNING");
        as("ops", "bobbin maintenance on --reason 'HDFS upgrade' --wait");
        for (Object request : List.of(Map.of("requestId", "unread"), jobs.local("during"))) {
            ProducerRecord<byte[], byte[]> record =
                    new ProducerRecord<>(bobbin.topic("red.requests"), 0, null, Json.write(request));
            record.headers().add("kafka_replyTopic", bobbin.topic("answers").getBytes(UTF_8));
            KafkaClients.get(bobbin.producer().send(record));
        }
        bobbin.log("red.events").awaitKey("red~during");
        await().until(() -> metric("bobbin_webhook_delay_seconds", "webhook=\"silent\"") > 0);
        assertThat(metric("bobbin_webhook_posts_total", "webhook=\"all\"", "outcome=\"failed\""))
                .isPositive();
        assertThat(bobbin.replica().process().output())
                .contains("Dispatch was paused by ops", "Webhook all fails", "HTTP status 307")
                .doesNotContain("secret-path", SECRET);

        bobbin.replica().stop();
        everything.answerWith(200, Map.of());
        KafkaClients.get(bobbin.kafka()
                .admin()
                .createTopics(List.of(new NewTopic(bobbin.topic("answers"), 1, (short) 1)))
                .all());
        startReplica();

        assertThat(bobbin.log("answers")
                        .awaitFirst(reply -> true)
                        .json()
                        .path("requestId")
                        .asText())
                .isEqualTo("unread");
        WebhookReceiver.Received taken = everything.awaitFirst(call -> isAbout(call, "before") && call.status() == 200);
        new com.standardwebhooks.Webhook(SECRET).verify(taken.body(), taken.headers());
        assertThat(taken.id()).isEqualTo(refused.id());
        assertThat(taken.json()).isEqualTo(bobbin.awaitResult("before"));
        assertThat(chat.all()).noneMatch(call -> isAbout(call, "before"));
        assertThat(get("/api/jobs/red~during").get("waitingFor"))
                .extracting(JsonNode::asText)
                .containsExactly("the end of maintenance (HDFS upgrade)");
        assertThat(metric("bobbin_dispatch_paused")).isOne();

        post("ops", "/api/dispatch/resume", "");
        jobs.assertRight(bobbin.log("answers").awaitKey("red~during").json());
        jobs.assertRight(
                everything.awaitFirst(call -> isAbout(call, "red~during")).json());
    }

    private void startReplica() {
        Replica replica = bobbin.launch();
        replica.process()
                .awaitUntil("it is the dispatcher", Replica.PATIENCE, () -> metric("bobbin_dispatcher_leading") == 1);
    }

    private double metric(String name, String... labels) {
        return new Replica(bobbin.replica().process(), managementPort).metric(name, labels);
    }

    private static boolean isAbout(WebhookReceiver.Received call, String jobId) {
        return call.json().path("jobId").asText().equals(jobId);
    }

    private Replica.Answer post(String caller, String path, Object body) {
        return bobbin.replica().post(path, body, "Authorization", "Bearer " + tokenOf(caller));
    }

    private JsonNode get(String path) {
        return bobbin.replica()
                .get(path, "Authorization", "Bearer " + tokenOf("ops"))
                .json();
    }

    private Shell.Run as(String caller, String command) {
        return new Shell(
                        bobbin.localFolder().getParent(),
                        Map.of("BOBBIN_URL", bobbin.replica().url(), "BOBBIN_TOKEN", tokenOf(caller)))
                .start(command)
                .exitsWith(0);
    }

    private static String tokenOf(String name) {
        return name + "-0123456789abcdef";
    }
}
