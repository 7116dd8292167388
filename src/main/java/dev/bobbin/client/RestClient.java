package dev.bobbin.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.bobbin.access.Caller;
import dev.bobbin.client.ClientFailure.Kind;
import dev.bobbin.model.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The service's REST interface. It uses {@code HttpURLConnection}, because the JDK's newer client is slow to start. */
final class RestClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    /** Longer than the service waits for its dispatcher. */
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(45);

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

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    JsonNode get(String path) {
        return answer(call(path, null));
    }

    String getText(String path) {
        return new String(call(path, null), UTF_8);
    }

    JsonNode post(String path, byte[] body) {
        return answer(call(path, body));
    }

    private byte[] call(String path, byte @Nullable [] body) {
        HttpURLConnection http = connect(path, body != null);
        try {
            if (body != null) {
                try (OutputStream out = http.getOutputStream()) {
                    out.write(body);
                }
            }
            int status = http.getResponseCode();
            try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
                byte[] answer = in == null ? new byte[0] : in.readAllBytes();
                if (status / 100 != 2) {
                    throw refusal(status, parse(answer));
                }
                return answer;
            }
        } catch (IOException e) {
            throw new ClientFailure(Kind.NO_ANSWER, "Bobbin at " + url + " did not answer (" + e.getMessage() + ").");
        }
    }

    private HttpURLConnection connect(String path, boolean post) {
        // Left alone, the JDK sends a POST a second time when a connection breaks, which could start two jobs.
        System.setProperty("sun.net.http.retryPost", "false");
        try {
            HttpURLConnection http =
                    (HttpURLConnection) URI.create(url + path).toURL().openConnection();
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
            if (post) {
                http.setRequestProperty("Content-Type", "application/json");
                http.setDoOutput(true);
            }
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
        if (!json.has("jobId") && !json.has("jobs") && !json.has("jobIds") && !json.has("paused")) {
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
