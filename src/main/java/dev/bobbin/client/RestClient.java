package dev.bobbin.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.io.CountingInputStream;
import dev.bobbin.access.Caller;
import dev.bobbin.client.ClientFailure.Kind;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The service's REST interface. It uses {@code HttpURLConnection}, because the JDK's newer client is slow to start. */
final class RestClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    /** Longer than the service waits for its dispatcher. */
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(45);

    /** Takes a download's bytes. */
    interface Receiver {
        void read(InputStream file) throws IOException;
    }

    private final String url;
    private final String token;
    private final String tenant;

    /** An empty token or tenant is none. */
    RestClient(String url, String token, String tenant) {
        this.url = checked(url.contains("://") ? url : "http://" + url).replaceFirst("/+$", "");
        this.token = token.strip();
        this.tenant = tenant;
        if (!this.token.matches("[ -~]*")) {
            throw ClientFailure.usage("BOBBIN_TOKEN must be one line of ASCII. Set it to the token alone.");
        }
    }

    static String jobPath(String id) {
        if (id.isEmpty()) {
            throw ClientFailure.usage("The job's id is empty. `bobbin list` shows the ids.");
        }
        return "/api/jobs/" + encode(id);
    }

    static String templatePath(String name) {
        if (name.isEmpty()) {
            throw ClientFailure.usage("The template's name is empty. `bobbin templates` shows the names.");
        }
        return "/api/templates/" + encode(name);
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    JsonNode get(String path) {
        return call("GET", path, null);
    }

    /** For an answer that is not about jobs, and is known by one of its fields. */
    JsonNode get(String path, String field) {
        return having(field, exchange("GET", path, null));
    }

    /** Sends a file as it is read. */
    JsonNode upload(String path, Path file, @Nullable String key) throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            HttpURLConnection http = connect("POST", path, true, before -> {
                before.setChunkedStreamingMode(64 << 10);
                before.setRequestProperty("Content-Type", "application/octet-stream");
                if (key != null) {
                    before.setRequestProperty("Idempotency-Key", key);
                }
            });
            try {
                OutputStream out = http.getOutputStream();
                content.transferTo(out);
                // Only now, because closing tells the service that the file is whole.
                out.close();
                try (InputStream in = bodyOf(http)) {
                    return having("uploadId", in.readAllBytes());
                }
            } catch (IOException e) {
                throw new ClientFailure(
                        Kind.NO_ANSWER,
                        "The upload of " + Texts.quote(file) + " broke off (" + e.getMessage()
                                + "). No job was started.");
            }
        }
    }

    /** Hands over a file as it arrives, and fails if it was not whole. */
    void download(String path, Receiver receiver) {
        HttpURLConnection http = connect("GET", path, false, before -> {});
        try (CountingInputStream in = new CountingInputStream(bodyOf(http))) {
            receiver.read(in);
            // The JDK takes a connection that closes early for the end.
            if (in.read() < 0 && in.getCount() < http.getContentLengthLong()) {
                throw new EOFException("it ended after " + in.getCount() + " bytes");
            }
        } catch (IOException e) {
            throw new ClientFailure(Kind.NO_ANSWER, "The download broke off (" + e.getMessage() + ").");
        }
    }

    String getText(String path) {
        return new String(exchange("GET", path, null), UTF_8);
    }

    JsonNode post(String path, byte[] body) {
        return call("POST", path, body);
    }

    JsonNode call(String method, String path, byte @Nullable [] body) {
        return answer(exchange(method, path, body));
    }

    private byte[] exchange(String method, String path, byte @Nullable [] body) {
        HttpURLConnection http = connect(method, path, body != null, before -> {});
        try {
            if (body != null) {
                try (OutputStream out = http.getOutputStream()) {
                    out.write(body);
                }
            }
            try (InputStream in = bodyOf(http)) {
                return in.readAllBytes();
            }
        } catch (IOException e) {
            throw new ClientFailure(Kind.NO_ANSWER, "Bobbin at " + url + " did not answer (" + e.getMessage() + ").");
        }
    }

    private InputStream bodyOf(HttpURLConnection http) throws IOException {
        int status = http.getResponseCode();
        if (status / 100 == 2) {
            return http.getInputStream();
        }
        try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
            throw refusal(status, parse(in == null ? new byte[0] : in.readAllBytes()));
        }
    }

    private JsonNode having(String field, byte[] body) {
        JsonNode json = parse(body);
        if (!json.has(field)) {
            throw stranger("but not as Bobbin does");
        }
        return json;
    }

    private HttpURLConnection connect(String method, String path, boolean hasBody, Consumer<HttpURLConnection> setUp) {
        // Left alone, the JDK sends a POST a second time when a connection breaks, which could start two jobs.
        System.setProperty("sun.net.http.retryPost", "false");
        try {
            HttpURLConnection http =
                    (HttpURLConnection) URI.create(url + path).toURL().openConnection();
            http.setRequestMethod(method);
            http.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
            http.setReadTimeout((int) ANSWER_TIMEOUT.toMillis());
            http.setInstanceFollowRedirects(false);
            http.setRequestProperty("Accept", "*/*");
            if (!token.isEmpty()) {
                http.setRequestProperty("Authorization", "Bearer " + token);
            }
            if (!tenant.isEmpty()) {
                http.setRequestProperty(Caller.TENANT_HEADER, encode(tenant));
            }
            if (hasBody) {
                http.setRequestProperty("Content-Type", "application/json");
                http.setDoOutput(true);
            }
            setUp.accept(http);
            http.connect();
            return http;
        } catch (IOException e) {
            String cause = e instanceof UnknownHostException ? "unknown host" : e.getMessage();
            String remedy = e instanceof SSLException
                    ? "Check that it speaks HTTPS, or name its authority with JAVA_OPTS=-Djavax.net.ssl.trustStore=FILE."
                    : "Start it with `bobbin standalone`, or give its address with --url or BOBBIN_URL.";
            throw new ClientFailure(Kind.UNREACHABLE, "Cannot reach Bobbin at " + url + " (" + cause + "). " + remedy);
        }
    }

    private ClientFailure refusal(int status, JsonNode problem) {
        if (status == 401) {
            return ClientFailure.usage(
                    token.isEmpty()
                            ? "Bobbin at " + url + " needs a token. Put yours in BOBBIN_TOKEN."
                            : "Bobbin at " + url + " refused the token in BOBBIN_TOKEN. Check it, or get a new one.");
        }
        if (!problem.has("detail")) {
            return stranger("with HTTP status " + status);
        }
        String code = problem.path("code").asText();
        Kind kind =
                switch (status) {
                    case 404 -> Kind.NO_SUCH_JOB;
                    case 429 -> Kind.BUSY;
                    default -> status >= 500 && code.isEmpty() ? Kind.NO_ANSWER : Kind.REFUSED;
                };
        return new ClientFailure(
                kind,
                (code.isEmpty() ? "" : code + ": ") + problem.get("detail").asText());
    }

    private JsonNode answer(byte[] body) {
        JsonNode json = parse(body);
        if (Stream.of("jobId", "jobs", "jobIds", "paused", "template", "templates")
                .noneMatch(json::has)) {
            throw stranger("but not as Bobbin does");
        }
        return json;
    }

    /** A proxy whose service is away answers like this too, so it counts as an outage. */
    private ClientFailure stranger(String how) {
        return new ClientFailure(
                Kind.NO_ANSWER, url + " answered " + how + ". Check --url or BOBBIN_URL, and that Bobbin is up.");
    }

    /** What is not JSON has no fields. */
    static JsonNode parse(byte[] json) {
        try {
            return Json.MAPPER.readTree(json);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    private static String checked(String url) {
        try {
            URI uri = new URI(url);
            if (List.of("http", "https").contains(String.valueOf(uri.getScheme()))
                    && uri.getHost() != null
                    && uri.getPort() <= 0xFFFF
                    && uri.getUserInfo() == null
                    && uri.getQuery() == null
                    && uri.getFragment() == null) {
                return url;
            }
        } catch (URISyntaxException e) {
            // Refused below, without quoting it: it may hold a password.
        }
        throw ClientFailure.usage(
                "--url or BOBBIN_URL must be like http://HOST:PORT, with no user name, query or '#'.");
    }
}
