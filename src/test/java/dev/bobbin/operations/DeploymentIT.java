package dev.bobbin.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Maps;
import dev.bobbin.client.Shell;
import dev.bobbin.model.Json;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.HadoopCluster;
import dev.bobbin.testing.KafkaBroker;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import dev.bobbin.testing.ftp.TestCertificate;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.openshift.api.model.monitoring.v1.Endpoint;
import io.fabric8.openshift.api.model.monitoring.v1.ServiceMonitor;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;

/** The service and the Job that applies its templates, started with what the chart renders, against Kafka with SASL and TLS. */
class DeploymentIT {
    private static final String PASSWORD = "marker-kafka-password";
    private static final String RUN = "nightly-count.20250520T023000Z";
    private static final String VALUES = """
            kafka:
              bootstrapServers: 127.0.0.1:%d
              sasl: {mechanism: PLAIN, secret: kafka}
              tls: {caSecret: kafka, clientSecret: kafka}
            hadoop: {queue: small}
            auth:
              tokens: {scheduler: [submitter], git: [editor]}
            templatesToken: git
            templates:
              nightly-count:
                schedule: {cron: "30 2 * * *", end: 2025-12-31}
                params: {top: 1000}
                request: {type: wordcount, inputPaths: [/logs], outputPath: /results/nightly-count, top: "{{params.top}}"}
            settings:
              bobbin.hadoop.properties."yarn.app.mapreduce.am.staging-dir": /user
              bobbin.paths.allowed: [/logs, "${RESULTS}"]
            secretEnv:
              RESULTS: {secret: paths, key: results}
            logs: {json: true}
            javaOpts: -Xmx512m -XX:TieredStopAtLevel=1
            serviceMonitor: {enabled: true}
            """;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final int kafkaPort = Ports.free();

    @Test
    void theRenderedPodServesAndTheHookAppliesItsTemplates() throws Exception {
        Path conf = HadoopCluster.shared().confDir();
        Manifests chart = Manifests.render(
                VALUES.formatted(kafkaPort),
                "--set-file",
                Stream.of("core", "hdfs", "yarn", "mapred")
                        .map(part -> "hadoop.%sSite=%s/%s-site.xml".formatted(part, conf, part))
                        .collect(Collectors.joining(",")));
        Map<String, Map<String, String>> secrets = secrets(chart);
        Pod pod = new Pod(
                chart.find(Deployment.class, "bobbin").getSpec().getTemplate().getSpec(), secrets, Map.of());
        prepareHdfs();

        try (KafkaBroker broker = KafkaBroker.secured(kafkaPort, PASSWORD)) {
            broker.allowBobbin("bobbin.");
            Process service = pod.start();
            try {
                for (URI probe : pod.probes()) {
                    await(probe.toString())
                            .atMost(Replica.PATIENCE)
                            .ignoreExceptions()
                            .until(() -> !service.isAlive() || get(probe).statusCode() == 200);
                }
                assertThat(service.isAlive()).as(pod.log()).isTrue();
                assertThat(get(pod.address("http", "/api/jobs")).statusCode()).isEqualTo(401);
                assertThat(get(pod.address("http", "/q/metrics")).statusCode()).isEqualTo(404);

                assertThat(runHook(chart, pod, secrets)).contains("nightly-count is now version 1");
                assertThat(runHook(chart, pod, secrets)).contains("nightly-count is unchanged");
                Shell scheduler = new Shell(
                        ServerFiles.newFolder("scheduler"),
                        Map.of(
                                "BOBBIN_URL",
                                pod.address("http", "").toString(),
                                "BOBBIN_TOKEN",
                                secrets.get("bobbin-tokens").get("scheduler")));
                scheduler
                        .start("bobbin backfill nightly-count --from 2025-05-20 --to 2025-05-20 --wait")
                        .exitsWith(0);
                scheduler.start("bobbin pause nightly-count").refusesWith(2, "'editor'");
                scheduler
                        .start(
                                "echo '{\"type\": \"delete-template\", \"template\": \"nightly-count\"}' | bobbin submit -")
                        .refusesWith(2, "'editor'");

                String answer = get(
                                pod.address("http", "/api/jobs?template=nightly-count"),
                                "Authorization",
                                "Bearer " + secrets.get("bobbin-tokens").get("admin"))
                        .body();
                assertThat(Json.MAPPER.readTree(answer).get("jobs"))
                        .singleElement()
                        .satisfies(job -> {
                            assertThat(job.get("jobId").asText()).isEqualTo(RUN);
                            assertThat(job.get("queue").asText()).isEqualTo("small");
                            assertThat(job.get("totalWords").asInt()).isEqualTo(6);
                            assertThat(HadoopCluster.shared()
                                            .fileSystem()
                                            .getFileStatus(
                                                    hdfs(job.get("outputPath").asText()))
                                            .getOwner())
                                    .isEqualTo("bobbin");
                        });
                Endpoint scraped = chart.find(ServiceMonitor.class, "bobbin")
                        .getSpec()
                        .getEndpoints()
                        .get(0);
                SecretKeySelector token = scraped.getAuthorization().getCredentials();
                URI metrics = pod.address(scraped.getPort(), scraped.getPath());
                assertThat(get(
                                        metrics,
                                        "Authorization",
                                        "Bearer " + secrets.get(token.getName()).get(token.getKey()))
                                .body())
                        .contains("name=\"nightly-count\"", RUN);
                assertThat(get(metrics).body()).contains("hadoop_jobs_total").doesNotContain("nightly-count");
            } finally {
                service.destroy();
            }
            assertThat(service.waitFor(Replica.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .isTrue();
        }
        assertThat(pod.log())
                .contains("\"jobId\":\"" + RUN, "bobbin stopped")
                .doesNotContain("\"ERROR\"", "\"WARN\"", PASSWORD);
    }

    private static String runHook(Manifests chart, Pod service, Map<String, Map<String, String>> secrets)
            throws Exception {
        Pod pod = new Pod(
                chart.find(Job.class, "bobbin-templates")
                        .getSpec()
                        .getTemplate()
                        .getSpec(),
                secrets,
                Map.of("BOBBIN_URL", service.address("http", "").toString()));
        int exitCode = pod.start()
                .onExit()
                .get(Replica.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .exitValue();
        assertThat(exitCode).as(pod.log()).isZero();
        return pod.log();
    }

    /** Those that the chart makes, and those that the operator would. */
    private static Map<String, Map<String, String>> secrets(Manifests chart) throws Exception {
        String certificate = Files.readString(TestCertificate.shared().certificate());
        Map<String, Map<String, String>> secrets = new HashMap<>(Map.of(
                "paths", Map.of("results", "/results"),
                "kafka",
                        Map.of(
                                "sasl.jaas.config",
                                "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"bobbin\" password=\""
                                        + PASSWORD + "\";",
                                "ca.crt",
                                certificate,
                                "tls.crt",
                                certificate,
                                "tls.key",
                                Files.readString(TestCertificate.shared().key()))));
        for (String name : List.of("bobbin-tokens", "bobbin-hadoop")) {
            secrets.put(
                    name,
                    Maps.transformValues(
                            chart.find(Secret.class, name).getData(),
                            value -> new String(Base64.getDecoder().decode(value), UTF_8)));
        }
        secrets.put(
                "bobbin-templates",
                chart.find(ConfigMap.class, "bobbin-templates").getData());
        return secrets;
    }

    private static void prepareHdfs() throws IOException {
        FileSystem fs = HadoopCluster.shared().fileSystem();
        for (String folder : List.of("/user/bobbin", "/results/nightly-count")) {
            fs.mkdirs(hdfs(folder));
            fs.setOwner(hdfs(folder), "bobbin", null);
        }
        try (OutputStream out = fs.create(hdfs("/logs/app.log"))) {
            out.write(Jobs.TEXT.getBytes(UTF_8));
        }
    }

    private HttpResponse<String> get(URI address, String... headers) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(address);
        return http.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static org.apache.hadoop.fs.Path hdfs(String path) {
        return new org.apache.hadoop.fs.Path(path);
    }
}
