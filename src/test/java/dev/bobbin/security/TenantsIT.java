package dev.bobbin.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.model.JobId;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two tenants behind static tokens and OIDC. Each has a finished job {@code done}, and red alone has {@code own}. */
class TenantsIT {
    private static final Map<String, String> ROLES_BY_CALLER = Map.of(
            "no-role",
            "red",
            "no-tenant",
            "submitter",
            "red-reader",
            "reader,red",
            "red",
            "submitter,red",
            "blue",
            "submitter,team-blue",
            "both",
            "submitter,red,team-blue",
            "admin",
            "admin");

    private static final Jobs JOBS = new Jobs();
    private static IdentityProvider provider;
    private static Installation bobbin;
    private static Replica rest;

    @BeforeAll
    static void start() throws Exception {
        provider = new IdentityProvider("reader", "red");
        bobbin = Installation.create()
                .set("quarkus.oidc.auth-server-url", provider.url())
                .set("quarkus.oidc.application-type", "hybrid")
                .set("quarkus.oidc.client-id", IdentityProvider.CLIENT)
                .set("quarkus.oidc.credentials.secret", "a-client-secret-of-thirty-two-characters")
                .set("quarkus.oidc.token.audience", IdentityProvider.CLIENT)
                .set("bobbin.max-waiting", 6)
                .set("bobbin.uploads.max-size", "1M")
                .set("bobbin.uploads.max-total", "2M")
                .set("bobbin.tenants.red.paths", "/jobs")
                .set("bobbin.tenants.blue.paths", "/jobs")
                .set("bobbin.tenants.blue.role", "team-blue");
        ROLES_BY_CALLER.forEach(
                (caller, roles) -> bobbin.set("bobbin.auth.tokens." + caller + ".token", tokenOf(caller))
                        .set("bobbin.auth.tokens." + caller + ".roles", roles));
        rest = bobbin.start();
        for (String id : List.of("red~done", "blue~done", "red~own")) {
            JobId job = new JobId(id);
            bobbin.sendAs(job.tenant(), JOBS.local(job.name()));
            JOBS.assertRight(bobbin.log(job.tenant() + ".results").awaitKey(id).json());
        }
    }

    @AfterAll
    static void stop() {
        bobbin.close();
        provider.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # request                             | none, unknown, no-role, no-tenant, red-reader, red, blue, both, admin
            GET /api/jobs                         | 401 401 403 403 200 200 200 200 200
            GET /api/jobs/red~own                 | 401 401 403 403 200 200 404 200 200
            GET /api/jobs/red%7Eown?wait=1s       | 401 401 403 403 200 200 404 200 200
            GET /api/jobs/own                     | 401 401 403 403 200 200 404 403 404
            GET /api/jobs/red~own/logs            | 401 401 403 403 200 200 404 200 200
            GET /api/jobs/red~own/logs/live       | 401 401 403 403 200 200 404 200 200
            GET /api/jobs/red~own/output          | 401 401 403 403 200 200 404 200 200
            GET /api/jobs/red~own/output/_SUCCESS | 401 401 403 403 200 200 404 200 200
            GET /api/jobs/red~own/words           | 401 401 403 403 200 200 404 200 200
            POST /api/uploads                     | 401 401 403 403 403 201 201 403 403
            GET /api/wordcount/status/red~own     | 401 401 403 403 200 200 404 200 200
            POST /api/jobs                        | 401 401 403 403 403 202 202 403 403
            POST /api/wordcount/submit            | 401 401 403 403 403 202 202 403 403
            POST /api/jobs/red~own/cancel         | 401 401 403 403 403 200 404 200 200
            POST /api/jobs/own/cancel             | 401 401 403 403 403 200 404 403 404
            POST /api/jobs/red~own/abandon        | 401 401 403 403 403 403 403 403 200
            POST /api/jobs/red~own/rerun          | 401 401 403 403 403 202 404 202 202
            GET /q/metrics                        | 302 401 403 403 403 403 403 403 200
            GET /q/health/live                    | 200 200 200 200 200 200 200 200 200
            """)
    void eachCallerGetsWhatItsRolesAllow(String request, String statuses) {
        String path = request.substring(request.indexOf(' ') + 1);
        Stream<Integer> answers = Stream.of(
                        "none", "unknown", "no-role", "no-tenant", "red-reader", "red", "blue", "both", "admin")
                .map(caller -> request.startsWith("GET")
                        ? rest.get(path, as(caller))
                        : rest.post(path, path.contains("own") ? "" : JOBS.local("j" + UUID.randomUUID()), as(caller)))
                .map(Replica.Answer::status);
        assertThat(answers.map(String::valueOf).collect(Collectors.joining(" ")))
                .isEqualTo(statuses);
    }

    @Test
    void anUploadIsItsOwnTenantsAlone() throws IOException {
        JsonNode upload =
                rest.post("/api/uploads?name=a.txt", Jobs.TEXT, as("red")).json();
        String address = "/api/uploads/" + upload.get("uploadId").asText();
        ObjectNode count = JOBS.local("uploaded").set("inputPaths", upload.get("path"));

        assertThat(rest.post("/api/jobs", count, as("blue")).status()).isEqualTo(403);
        assertThat(rest.delete(address, as("blue")).status()).isEqualTo(404);
        assertThat(rest.post("/api/jobs", count, as("red")).status()).isEqualTo(202);
        JOBS.assertRight(rest.get("/api/jobs/uploaded?wait=1m", as("red")).json());
        assertThat(rest.delete(address, as("red")).status()).isEqualTo(204);
    }

    @Test
    void uploadsStopAtTheLimitOfAFileAndAtThatOfTheirTenant() throws IOException {
        long free = rest.get("/api/uploads", as("blue")).json().get("freeSize").asLong();
        Replica.Answer tooLarge = rest.post("/api/uploads", new byte[(1 << 20) + 1], as("blue"));
        assertThat(tooLarge.status()).isEqualTo(413);
        assertThat(tooLarge.body()).contains("bobbin.uploads.max-size");
        HttpURLConnection unsized = (HttpURLConnection)
                URI.create(rest.url() + "/api/uploads").toURL().openConnection();
        unsized.setRequestProperty(as("blue")[0], as("blue")[1]);
        unsized.setChunkedStreamingMode(8_192);
        unsized.setDoOutput(true);
        unsized.getOutputStream().write(new byte[8 << 20]);
        assertThat(unsized.getResponseCode()).isEqualTo(413);

        String first = rest.post("/api/uploads", new byte[1 << 20], as("blue"))
                .json()
                .get("uploadId")
                .asText();
        assertThat(rest.post("/api/uploads", new byte[(int) free - (1 << 20)], as("blue"))
                        .status())
                .isEqualTo(201);
        assertThat(rest.post("/api/uploads", "a", as("blue")).body()).contains("bobbin.uploads.max-total");
        assertThat(rest.post("/api/uploads", "a", as("red")).status()).isEqualTo(201);
        rest.delete("/api/uploads/" + first, as("blue"));
        assertThat(rest.get("/api/uploads", as("blue")).json().get("freeSize").asLong())
                .isEqualTo(1 << 20);
    }

    @Test
    void nothingOfOneTenantsReachesAnotherOrTheSharedTopics() throws Exception {
        bobbin.sendAs("red", Map.of("type", "wordcuont", "requestId", "typo"));
        bobbin.sendAs("blue", JOBS.local("spy").put("after", "red~own"));
        assertThat(bobbin.log("red.dead-letter").awaitFirst(letter -> true).header("bobbin-job-id"))
                .startsWith("red~");
        assertThat(bobbin.log("blue.dead-letter").awaitFirst(letter -> true).header("bobbin-error-code"))
                .isEqualTo("FORBIDDEN");

        await().until(() -> rest.get("/api/jobs/typo", as("red")).status() == 200);
        assertThat(rest.get("/api/jobs/typo", as("blue")).status()).isEqualTo(404);
        assertThat(rest.get("/api/jobs/done", as("blue")).json().get("jobId").asText())
                .isEqualTo("blue~done");
        assertThat(tenantsListedFor(as("blue"))).containsExactly("blue");
        assertThat(tenantsListedFor(as("admin"))).containsExactlyInAnyOrder("red", "blue");
        assertThat(tenantsListedFor("Authorization", "Bearer " + tokenOf("both"), "Bobbin-Tenant", "red"))
                .containsExactly("red");
        assertThat(rest.get("/api/jobs", "Authorization", "Bearer " + tokenOf("blue"), "Bobbin-Tenant", "red")
                        .status())
                .isEqualTo(403);
        bobbin.log("blue.events").awaitKey("blue~done");
        assertThat(bobbin.log("blue.events").all())
                .allMatch(event -> event.key().startsWith("blue~"));
        assertThat(bobbin.kafka().admin().listTopics().names().get()).doesNotContain(bobbin.topic("requests"));
        for (String shared : List.of("results", "events", "dead-letter")) {
            try (KafkaConsumer<byte[], byte[]> consumer = bobbin.kafka().consumer(Map.of())) {
                assertThat(consumer.endOffsets(IntStream.range(0, 3)
                                        .mapToObj(i -> new TopicPartition(bobbin.topic(shared), i))
                                        .toList())
                                .values())
                        .containsOnly(0L);
            }
        }
    }

    @Test
    void oneTenantsFullBacklogHoldsUpNoOther() throws IOException {
        IntStream.range(0, 5).forEach(i -> bobbin.sendAs("red", JOBS.waiting("w" + i)));
        bobbin.log("red.events").awaitKey("red~w2");
        assertThat(rest.post("/api/jobs", JOBS.local("extra"), as("red")).status())
                .isEqualTo(429);

        bobbin.sendAs("blue", JOBS.local("unhindered"));
        JOBS.assertRight(bobbin.log("blue.results").awaitKey("blue~unhindered").json());
        assertThat(rest.get("/api/jobs/w3", as("red")).status()).isEqualTo(404);
        for (int i = 0; i < 5; i++) {
            bobbin.log("red.events").awaitKey("red~w" + i);
            assertThat(rest.post("/api/jobs/w" + i + "/cancel", "", as("red")).status())
                    .isEqualTo(200);
        }
    }

    @Test
    void anOidcTokenIsTakenOnlyForThisServiceAndInTime() throws Exception {
        Duration hour = Duration.ofHours(1);
        assertThat(tenantsListedFor(
                        "Authorization",
                        "Bearer " + provider.token(IdentityProvider.CLIENT, hour, "reader", "team-blue")))
                .containsExactly("blue");
        String admin = provider.token(IdentityProvider.CLIENT, hour, "admin");
        assertThat(rest.post("/api/dispatch/pause", "", "Authorization", "Bearer " + admin)
                        .json()
                        .path("by")
                        .asText())
                .isEqualTo("somebody");
        rest.post("/api/dispatch/resume", "", "Authorization", "Bearer " + admin);
        try (IdentityProvider other = new IdentityProvider()) {
            for (String token : List.of(
                    provider.token("payroll", hour, "admin"),
                    provider.token(IdentityProvider.CLIENT, hour.negated(), "admin"),
                    other.token(IdentityProvider.CLIENT, hour, "admin"))) {
                Replica.Answer answer = rest.get("/api/jobs", "Authorization", "Bearer " + token);
                assertThat(answer.status()).isEqualTo(401);
                assertThat(answer.json().get("detail").asText()).contains("Bearer");
            }
        }
    }

    @Test
    void aBrowserLogsInWithTheProviderAndNoOtherPageCanUseItsSession() {
        assertThat(rest.get("/api/jobs", "X-Requested-With", "JavaScript").status())
                .isEqualTo(499);
        Replica.Answer toProvider = rest.get("/");
        String login = toProvider.headers().firstValue("Location").orElseThrow();
        assertThat(login).startsWith(provider.url() + "/login");
        String session = cookiesOf(rest.get(
                "/?code=any&" + login.replaceFirst(".*(state=[^&]*).*", "$1"), "Cookie", cookiesOf(toProvider)));

        assertThat(tenantsListedFor("Cookie", session)).containsExactly("red");
        assertThat(rest.get("/api/jobs", "Cookie", session, "Sec-Fetch-Site", "same-site")
                        .status())
                .isEqualTo(403);
    }

    private static String cookiesOf(Replica.Answer answer) {
        return answer.headers().allValues("Set-Cookie").stream()
                .filter(cookie -> !cookie.contains("Max-Age=0"))
                .map(cookie -> cookie.replaceFirst(";.*", ""))
                .collect(Collectors.joining("; "));
    }

    private static Set<String> tenantsListedFor(String... headers) {
        return Set.copyOf(
                rest.get("/api/jobs?limit=1000", headers).json().get("jobs").findValuesAsText("tenant"));
    }

    private static String[] as(String caller) {
        return caller.equals("none") ? new String[0] : new String[] {"Authorization", "Bearer " + tokenOf(caller)};
    }

    private static String tokenOf(String caller) {
        return "the-token-that-is-" + caller;
    }
}
