package dev.bobbin.security;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.jobtype.jar.Jars;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ftp.ApacheFtp;
import dev.bobbin.testing.ftp.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Secrets in a folder that is updated as Kubernetes updates a mounted Secret. */
class RotatedSecretsIT {
    private static final String OLD = "marker-old-token-0123";
    private static final String NEW = "marker-new-token-0123";
    private static final String METRICS = "marker-metrics-token";

    private Path secrets;

    @Test
    void aChangedPasswordOrTokenNeedsNoRestart(@TempDir Path served) throws Exception {
        Files.writeString(served.resolve("a.txt"), "a");
        int port = Ports.free();
        int managementPort = Ports.free();
        try (Installation bobbin = Installation.create();
                TestServer partner = new ApacheFtp(served, "ftp")) {
            secrets = Files.createDirectories(bobbin.localFolder().resolve("secrets"));
            for (String name : List.of("token", "password", "metrics")) {
                Files.createSymbolicLink(secrets.resolve(name), Path.of("..data", name));
            }
            mount(Map.of("token", OLD + "\n", "password", "marker-expired"));
            bobbin.set("bobbin.servers.partner.url", partner.settings().get("url"))
                    .set("bobbin.servers.partner.username", TestServer.USER)
                    .set("bobbin.servers.partner.password-file", secrets.resolve("password"))
                    .set("bobbin.auth.tokens.nightly.roles", "submitter")
                    .set("bobbin.management.port", managementPort)
                    .set("bobbin.management.token-file", secrets.resolve("metrics"));
            try (Replica rest = new Replica(
                    bobbin.command("serve")
                            .env(
                                    "BOBBIN_AUTH_TOKENS_NIGHTLY_TOKEN_FILE",
                                    secrets.resolve("token").toString())
                            .args("-Dquarkus.http.port=" + port)
                            .start(bobbin.localFolder().resolveSibling("service.log")),
                    port)) {
                Replica management = new Replica(rest.process(), managementPort).awaitReady();
                await().ignoreExceptions().until(() -> status(rest, "/api/jobs", OLD) == 200);
                assertThat(status(management, "/q/metrics", METRICS)).isEqualTo(401);
                assertThat(pull(bobbin, "before").toString()).contains("FAILED", "530");

                mount(Map.of(
                        "token",
                        "\uFEFF" + NEW + "\r\n",
                        "password",
                        TestServer.PASSWORD + "\r\n",
                        "metrics",
                        METRICS));

                Jars.assertEnded(pull(bobbin, "after"), "SUCCEEDED");
                await().until(() -> status(rest, "/api/jobs", NEW) == 200);
                assertThat(status(rest, "/api/jobs", OLD)).isEqualTo(401);
                assertThat(status(rest, "/api/jobs", METRICS)).isEqualTo(401);
                assertThat(status(management, "/q/metrics", METRICS)).isEqualTo(200);
                assertThat(status(management, "/q/metrics", NEW)).isEqualTo(401);
                for (String name : List.of("token", "password", "..data/password")) {
                    Map<String, String> count = Map.of(
                            "type",
                            "wordcount",
                            "requestId",
                            "read-" + name.length(),
                            "inputPaths",
                            "file://" + secrets.resolve(name),
                            "outputPath",
                            "/stolen");
                    Jars.assertEnded(bobbin.run(count), "FORBIDDEN");
                }

                mount(Map.of("token", "", "metrics", METRICS));

                await().until(() -> status(rest, "/api/jobs", NEW) == 401);
                assertThat(status(rest, "/api/jobs", "")).isEqualTo(401);
                assertThat(pull(bobbin, "missing").at("/error/message").asText())
                        .contains("bobbin.servers.partner.password-file must name a file");
                assertThat(rest.process().output())
                        .contains("bobbin.auth.tokens.nightly.token-file names an empty file")
                        .doesNotContain("marker-");
            }
        }
    }

    private void mount(Map<String, String> files) throws IOException {
        Path version = Files.createTempDirectory(secrets, "..");
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(version.resolve(file.getKey()), file.getValue());
        }
        Path link = Files.createSymbolicLink(secrets.resolve("..data_tmp"), version.getFileName());
        Files.move(link, secrets.resolve("..data"), ATOMIC_MOVE);
    }

    private static int status(Replica port, String path, String token) {
        return port.get(path, "Authorization", "Bearer " + token).status();
    }

    private static JsonNode pull(Installation bobbin, String id) {
        return bobbin.run(Map.of(
                "type", "ftp-ingest",
                "requestId", id,
                "engine", "local",
                "server", "partner",
                "sourcePath", "/",
                "outputPath", "file://" + bobbin.localFolder() + "/raw"));
    }
}
