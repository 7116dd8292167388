package dev.bobbin.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.service.Jobs;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the service lets in when it has no tenants. */
class ExposureIT {
    private static final String TOKEN = "a-token-of-enough-characters";

    @TempDir
    Path temp;

    @ParameterizedTest
    @CsvSource({
        "Origin, http://elsewhere.test, 403",
        "Origin, http://127.0.0.1:1, 403",
        "Origin, null, 403",
        "Origin, http://127.0.0.1:PORT, 400",
        "Sec-Fetch-Site, cross-site, 403",
        "Sec-Fetch-Site, same-site, 403",
        "Sec-Fetch-Site, same-origin, 400"
    })
    void onlyTheServicesOwnPagesMayCallIt(String header, String value, int status) {
        Replica rest = Installation.shared().replica();
        String[] headers = {header, value.replace("PORT", String.valueOf(rest.port()))};
        assertThat(rest.post("/api/jobs", "{}", headers).status()).isEqualTo(status);
        assertThat(rest.get("/api/jobs?limit=0", headers).status()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({"rebound.test, 403", "127.0.0.1.rebound.test, 403", "localhost, 200", "[::1], 200"})
    void aNameThatWasPointedAtLoopbackIsRefused(String host, int status) throws IOException {
        int port = Installation.shared().replica().port();
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write(("GET /api/jobs HTTP/1.1\r\nHost: " + host + ":" + port + "\r\nConnection: close\r\n\r\n")
                            .getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 " + status);
        }
    }

    @Test
    void itWillNotListenBeyondLoopbackUnguarded() {
        // Not this machine's address, so a broken guard could not expose anything either.
        try (Installation bobbin = Installation.create().set("quarkus.http.host", "192.0.2.1");
                JavaProcess process = bobbin.command("serve").start(temp.resolve("serve.log"))) {
            assertThat(process.awaitExit(Replica.PATIENCE)).isEqualTo(1);
            assertThat(process.output()).contains("bobbin.auth.tokens.NAME.token", "bobbin.auth.allow-unauthenticated");
        }
    }

    @Test
    void theManagementPortHasHealthAndMetricsAndNothingElse() {
        int port = Ports.free();
        try (Installation bobbin = Installation.create()
                .set("bobbin.management.port", port)
                .set("bobbin.auth.tokens.etl.token", TOKEN)
                .set("bobbin.auth.tokens.etl.roles", "reader")) {
            Replica rest = bobbin.launch();
            Replica management = new Replica(rest.process(), port).awaitReady().awaitLeading();
            String[] reader = {"Authorization", "Bearer " + TOKEN};

            assertThat(management.get("/api/jobs", reader).status()).isEqualTo(404);
            assertThat(management.get("/q/metrics/../../api/jobs", reader).status())
                    .isEqualTo(404);
            assertThat(rest.get("/q/metrics", reader).status()).isEqualTo(404);
            assertThat(rest.get("/api/jobs", reader).status()).isEqualTo(200);
            assertThat(rest.get("/api/jobs").headers().firstValue("WWW-Authenticate"))
                    .hasValue("Bearer");
        }
    }

    @Test
    void theManagementPortNamesJobsOnlyToItsOwnToken() throws IOException {
        int port = Ports.free();
        try (Installation bobbin =
                Installation.create().set("bobbin.management.port", port).set("bobbin.management.token", TOKEN)) {
            Replica rest = bobbin.launch();
            Replica management = new Replica(rest.process(), port).awaitReady().awaitLeading();
            Jobs jobs = new Jobs();
            jobs.assertRight(rest.run(jobs.local("private-id").put("name", "private-name")));
            rest.get("/api/jobs/private-id", "Origin", "null");

            await().untilAsserted(() -> assertThat(management
                            .get("/q/metrics", "Authorization", "Bearer " + TOKEN)
                            .body())
                    .contains("job_id=\"private-id\"", "name=\"private-name\""));
            assertThat(management.get("/q/metrics").body()).contains("hadoop_jobs_total{", "uri=\"/api/jobs\"");
            for (String path : List.of(
                    "/q/metrics", "/q/metrics/prometheus", "//q/%6Detrics/", "/q/health/../metrics", "/q/health")) {
                assertThat(management.get(path).body()).as(path).doesNotContain("private-");
            }
            Replica.Answer refused = management.get("/q/metrics", "Authorization", "Bearer x" + TOKEN);
            assertThat(refused.status()).isEqualTo(401);
            assertThat(refused.body()).contains("bobbin.management.token");
        }
    }
}
