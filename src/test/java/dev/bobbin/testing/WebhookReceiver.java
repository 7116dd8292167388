package dev.bobbin.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.bobbin.model.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** An HTTP server on loopback that keeps what is posted to it. */
public final class WebhookReceiver implements AutoCloseable {
    /** One call, with the status that it got. */
    public record Received(HttpHeaders headers, String body, int status) {
        public JsonNode json() {
            return Json.read(body.getBytes(UTF_8), JsonNode.class);
        }

        public String id() {
            return headers.firstValue("webhook-id").orElseThrow();
        }
    }

    private final HttpServer server;
    private final List<Received> calls = new CopyOnWriteArrayList<>();
    private volatile int status = 204;
    private volatile Map<String, String> headers = Map.of();

    public WebhookReceiver() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.free()), 0);
        server.createContext("/", call -> {
            try (call) {
                int answer = status;
                String body = new String(call.getRequestBody().readAllBytes(), UTF_8);
                calls.add(new Received(HttpHeaders.of(call.getRequestHeaders(), (name, value) -> true), body, answer));
                headers.forEach(call.getResponseHeaders()::add);
                call.sendResponseHeaders(answer, -1);
            }
        });
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/secret-path";
    }

    public void answerWith(int newStatus, Map<String, String> newHeaders) {
        headers = newHeaders;
        status = newStatus;
    }

    public List<Received> all() {
        return List.copyOf(calls);
    }

    public Received awaitFirst(Predicate<Received> wanted) {
        return await().atMost(Replica.PATIENCE)
                .until(() -> calls.stream().filter(wanted).findFirst(), Optional::isPresent)
                .orElseThrow();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
