package dev.bobbin.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.Json;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real Prometheus that scrapes the replicas, with the labels that the chart's ServiceMonitor would give them. */
final class Prometheus implements AutoCloseable {
    static final String TOKEN = "the-token-for-the-metrics";

    private final String address = Ports.freeAddress();
    private final Process process;

    Prometheus(Path folder, Path rules, List<Replica> replicas) throws IOException {
        List<String> targets =
                replicas.stream().map(replica -> "127.0.0.1:" + replica.port()).toList();
        Path configuration = Files.writeString(folder.resolve("prometheus.yaml"), """
                global: {scrape_interval: 500ms, evaluation_interval: 1s}
                rule_files: [%s]
                scrape_configs:
                  - job_name: bobbin
                    metrics_path: /q/metrics
                    authorization: {credentials: %s}
                    static_configs: [{targets: %s, labels: {namespace: bobbin}}]
                """.formatted(
                        rules.getFileName(), TOKEN, Json.MAPPER.writeValueAsString(targets)));
        process = Program.named("prometheus")
                .start(
                        folder.resolve("prometheus.log"),
                        List.of(
                                "--config.file=" + configuration,
                                "--storage.tsdb.path=" + folder.resolve("data"),
                                "--web.listen-address=" + address));
    }

    /** Each series' value, under its values of the given labels, joined with spaces. */
    Map<String, Double> query(String expression, String... labels) throws IOException {
        URI query = URI.create("http://" + address + "/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8));
        try (InputStream answer = query.toURL().openStream()) {
            Map<String, Double> values = new TreeMap<>();
            for (JsonNode series : Json.MAPPER.readTree(answer).at("/data/result")) {
                String key = Stream.of(labels)
                        .map(label -> series.at("/metric/" + label).asText())
                        .collect(Collectors.joining(" "));
                Double earlier = values.put(
                        key, Double.valueOf(series.at("/value/1").asText().replace("Inf", "Infinity")));
                assertThat(earlier)
                        .as("a second series for '%s' from %s", key, expression)
                        .isNull();
            }
            return values;
        }
    }

    /** Waits until a query with one series has this value. */
    void awaitValue(String expression, double value) {
        await(expression)
                .atMost(Replica.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(query(expression).values()).containsExactly(value));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
