package dev.bobbin.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.Json;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import dev.bobbin.testing.ftp.TestCertificate;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Helm against Kubernetes' real API server. It has no nodes, so it validates and stores objects but runs no pod. */
@Tag("long")
class KubernetesIT {
    private final String server = "https://" + Ports.freeAddress();
    private final String token = UUID.randomUUID().toString();
    private final List<Process> daemons = new ArrayList<>();
    private HttpClient http;
    private Program helm;

    @AfterEach
    void stop() {
        daemons.forEach(daemon -> daemon.destroyForcibly().onExit().join());
    }

    @Test
    void theChartInstallsAsARestrictedPodAndItsTokensSurviveAnUpgrade() throws Exception {
        start();
        call("POST", "/api/v1/namespaces", """
                {"metadata": {"name": "bobbin", "labels": {"pod-security.kubernetes.io/warn": "restricted"}}}""");

        helm("install", "--set", Manifests.REQUIRED);
        JsonNode before = call("GET", "/api/v1/namespaces/bobbin/secrets/bobbin-tokens", "")
                .get("data");
        // The other two need the Prometheus operator's types.
        helm(
                "upgrade",
                "--values",
                "src/test/resources/chart/everything.yaml",
                "--set",
                "serviceMonitor.enabled=false,prometheusRule.enabled=false");

        JsonNode after = call("GET", "/api/v1/namespaces/bobbin/secrets/bobbin-tokens", "")
                .get("data");
        assertThat(before.fieldNames()).toIterable().containsExactly("admin", "metrics.token");
        assertThat(after.properties()).containsAll(before.properties());
        assertThat(after.has("on-call")).isTrue();
        for (String kind : List.of("ingresses", "networkpolicies")) {
            assertThat(call("GET", "/apis/networking.k8s.io/v1/namespaces/bobbin/" + kind, "")
                            .get("items"))
                    .hasSize(1);
        }
    }

    private void start() throws IOException, GeneralSecurityException {
        Path folder = ServerFiles.newFolder("kubernetes");
        TestCertificate tls = TestCertificate.shared();
        String etcd = "http://" + Ports.freeAddress();
        // Debian's release takes Arm for experimental.
        daemons.add(new Program(Program.named("etcd").file(), Map.of("ETCD_UNSUPPORTED_ARCH", "arm64"))
                .start(
                        folder.resolve("etcd.log"),
                        List.of(
                                "--data-dir=" + folder.resolve("etcd"),
                                "--listen-client-urls=" + etcd,
                                "--advertise-client-urls=" + etcd,
                                "--listen-peer-urls=http://" + Ports.freeAddress())));
        Process api = Program.named("kube-apiserver")
                .start(
                        folder.resolve("api.log"),
                        List.of(
                                "--etcd-servers=" + etcd,
                                "--bind-address=127.0.0.1",
                                "--advertise-address=127.0.0.1",
                                "--endpoint-reconciler-type=none",
                                "--secure-port=" + URI.create(server).getPort(),
                                "--tls-cert-file=" + tls.certificate(),
                                "--tls-private-key-file=" + tls.key(),
                                "--token-auth-file="
                                        + Files.writeString(
                                                folder.resolve("users"), token + ",admin,1,system:masters\n"),
                                "--service-account-issuer=" + server,
                                "--service-account-key-file=" + tls.certificate(),
                                "--service-account-signing-key-file=" + tls.key(),
                                "--service-cluster-ip-range=10.0.0.0/24"));
        daemons.add(api);
        helm = new Program(
                Program.named("helm").file(),
                Map.of(
                        "KUBECONFIG", folder.resolve("none").toString(),
                        "HELM_KUBEAPISERVER", server,
                        "HELM_KUBETOKEN", token,
                        "HELM_KUBECAFILE", tls.certificate().toString(),
                        "KUBECACHEDIR", folder.resolve("cache").toString()));
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(tls.keyStore().toFile(), TestCertificate.STORE_PASSWORD.toCharArray()));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        http = HttpClient.newBuilder().sslContext(context).build();
        await("the API server (see " + folder + ")")
                .atMost(Replica.PATIENCE.multipliedBy(2))
                .failFast(() -> !api.isAlive())
                .ignoreExceptions()
                .until(() -> send("GET", "/readyz", "").statusCode() == 200);
    }

    /** Helm prints the server's warnings, such as of a field that it does not know or a pod that is not confined. */
    private void helm(String command, String... options) throws IOException {
        List<String> line = new ArrayList<>(List.of(command, "bobbin", "helm", "--namespace", "bobbin"));
        line.addAll(List.of(options));
        Program.Result result = helm.attempt("", line);
        assertThat(result.exitCode()).as(result.errors()).isZero();
        assertThat(result.errors()).doesNotContainIgnoringCase("warning");
    }

    private JsonNode call(String method, String path, String body) throws IOException, InterruptedException {
        HttpResponse<String> answer = send(method, path, body);
        assertThat(answer.statusCode()).as(answer.body()).isBetween(200, 201);
        return Json.MAPPER.readTree(answer.body());
    }

    private HttpResponse<String> send(String method, String path, String body)
            throws IOException, InterruptedException {
        return http.send(
                HttpRequest.newBuilder(URI.create(server + path))
                        .headers("Authorization", "Bearer " + token, "Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
