package dev.bobbin.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The packaged service in a JVM of its own, and a REST client for it. */
public final class Replica implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    public static final Path THIS_BUILD = Path.of("target", "quarkus-app");
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** An HTTP answer. */
    public record Answer(int status, String body, java.net.http.HttpHeaders headers) {
        public JsonNode json() {
            return Json.read(body.getBytes(UTF_8), JsonNode.class);
        }
    }

    private final JavaProcess process;
    private final int port;
    private final String[] metricsHeaders;

    /** {@code metricsHeaders} go with each call for the metrics. */
    public Replica(JavaProcess process, int port, String... metricsHeaders) {
        this.metricsHeaders = metricsHeaders;
        this.process = process;
        this.port = port;
    }

    /** The {@code bobbin} command, with the heap that the service is meant to fit. */
    public static JavaProcess.Builder command() {
        return command(THIS_BUILD);
    }

    public static JavaProcess.Builder command(Path build) {
        return JavaProcess.jar(build.resolve("quarkus-run.jar"))
                .jvmOptions(build.equals(THIS_BUILD) ? ServiceClasses.optionsToUse() : List.of())
                .jvmOptions("-Xmx512m", "-Dfile.encoding=UTF-8", "-XX:+ExitOnOutOfMemoryError");
    }

    public int port() {
        return port;
    }

    public JavaProcess process() {
        return process;
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    /** Stops it as Kubernetes would. */
    public void stop() {
        process.signal("TERM");
        process.awaitExit(PATIENCE);
    }

    public String threadDump() throws IOException {
        return jcmd("Thread.print");
    }

    public String jcmd(String command) throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process tool = new ProcessBuilder(jcmd, String.valueOf(process.pid()), command).start();
        String output = new String(tool.getInputStream().readAllBytes(), UTF_8);
        if (tool.onExit().join().exitValue() != 0) {
            throw new IOException("jcmd failed: " + output);
        }
        return output;
    }

    public Replica awaitReady() {
        process.awaitUntil(
                "the service is ready", PATIENCE, () -> get("/q/health/ready").status() == 200);
        return this;
    }

    public Replica awaitLeading() {
        process.awaitUntil("it is the dispatcher", PATIENCE, this::isLeading);
        return this;
    }

    public boolean isLeading() {
        return metric("bobbin_dispatcher_leading") == 1;
    }

    /** The sum of a metric's samples that have all the given labels, each written as {@code name="value"}. */
    public double metric(String name, String... labels) {
        List<String> samples = get("/q/metrics", metricsHeaders)
                .body()
                .lines()
                .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
                .filter(line -> Stream.of(labels).allMatch(line::contains))
                .toList();
        if (samples.isEmpty()) {
            throw new IllegalStateException("No sample of " + name + Arrays.toString(labels));
        }
        return samples.stream()
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    /** Posts a request that must be accepted, and returns its job id. */
    public String submit(Object request) {
        Answer answer = post("/api/jobs", request);
        if (answer.status() != 202) {
            throw new IllegalStateException("Expected 202, but got " + answer.status() + ": " + answer.body());
        }
        return answer.json().get("jobId").asText();
    }

    /** Posts a request and waits for its final result. */
    public JsonNode run(Object request) {
        return awaitEnd(submit(request));
    }

    public JsonNode awaitEnd(String jobId) {
        JsonNode job = get("/api/jobs/" + jobId + "?wait=10m").json();
        if (!job.has("finishTime")) {
            throw new IllegalStateException("The job has not ended: " + job);
        }
        return job;
    }

    public JsonNode job(String jobId) {
        return get("/api/jobs/" + jobId).json();
    }

    public Answer get(String path, String... headers) {
        return send(request(path, headers).GET());
    }

    /** The body is bytes, a string, or anything to be written as JSON. Headers come as name, value, name, value. */
    public Answer post(String path, Object body, String... headers) {
        return send(request(path, headers).POST(HttpRequest.BodyPublishers.ofByteArray(bytesOf(body))));
    }

    public Answer put(String path, Object body, String... headers) {
        return send(request(path, headers).PUT(HttpRequest.BodyPublishers.ofByteArray(bytesOf(body))));
    }

    public Answer delete(String path, String... headers) {
        return send(request(path, headers).DELETE());
    }

    public Answer head(String path, String... headers) {
        return send(request(path, headers).method("HEAD", HttpRequest.BodyPublishers.noBody()));
    }

    static byte[] bytesOf(Object body) {
        return body == null || body instanceof byte[]
                ? (byte[]) body
                : body instanceof String text ? text.getBytes(UTF_8) : Json.write(body);
    }

    private HttpRequest.Builder request(String path, String... headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url() + path)).timeout(Duration.ofMinutes(11));
        return headers.length == 0 ? request : request.headers(headers);
    }

    private static Answer send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Answer(response.statusCode(), response.body(), response.headers());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        process.close();
    }
}
