package dev.bobbin.client;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.bobbin.testing.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A load balancer between the browser and the service, which a test can make slow, lossy or unavailable. */
final class Gateway implements AutoCloseable {
    private static final Set<String> OWN_HEADERS = Set.of("host", "connection", "content-length", "transfer-encoding");

    enum Fault {
        /** The service answers, and the answer is held until the fault is mended. */
        SLOW,
        /** The service answers, and the browser gets a 504. */
        LOSSY,
        /** The browser gets a 503, and the service is not asked. */
        UNAVAILABLE
    }

    private record Rule(Fault fault, String calls, CompletableFuture<Void> mended) {}

    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.free()), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<String> calls = new CopyOnWriteArrayList<>();
    private final String service;
    private volatile Rule rule = new Rule(Fault.SLOW, "", new CompletableFuture<>());

    Gateway(String service) throws IOException {
        this.service = service;
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                pass(exchange);
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** {@code pattern} is for the whole of a call, such as {@code POST /api/jobs}. */
    void inject(Fault fault, String pattern) {
        Rule old = rule;
        rule = new Rule(fault, pattern, new CompletableFuture<>());
        old.mended.complete(null);
    }

    void mend() {
        inject(Fault.SLOW, "");
    }

    /** Those that have arrived so far. */
    List<String> calls() {
        return calls;
    }

    private void pass(HttpExchange exchange) throws IOException {
        String call = exchange.getRequestMethod() + " " + exchange.getRequestURI();
        calls.add(call);
        Rule current = rule;
        Fault fault = call.matches(current.calls) ? current.fault : null;
        if (fault == Fault.UNAVAILABLE) {
            exchange.getResponseHeaders().add("Retry-After", "1");
            exchange.sendResponseHeaders(503, -1);
            return;
        }
        HttpResponse<byte[]> answer = forward(exchange);
        if (fault == Fault.LOSSY) {
            exchange.sendResponseHeaders(504, -1);
            return;
        }
        if (fault == Fault.SLOW) {
            current.mended.join();
        }
        answer.headers().map().forEach((name, values) -> {
            if (isPassedOn(name)) {
                exchange.getResponseHeaders().put(name, values);
            }
        });
        exchange.sendResponseHeaders(answer.statusCode(), answer.body().length);
        exchange.getResponseBody().write(answer.body());
    }

    private HttpResponse<byte[]> forward(HttpExchange exchange) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(service + exchange.getRequestURI()))
                .method(
                        exchange.getRequestMethod(),
                        HttpRequest.BodyPublishers.ofByteArray(
                                exchange.getRequestBody().readAllBytes()));
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (isPassedOn(name)) {
                request.header(name, values.get(0));
            }
        });
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                .join();
    }

    private static boolean isPassedOn(String header) {
        return !OWN_HEADERS.contains(header.toLowerCase(Locale.ROOT));
    }

    @Override
    public void close() {
        mend();
        server.stop(0);
        threads.shutdown();
    }
}
