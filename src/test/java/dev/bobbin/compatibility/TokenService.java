package dev.bobbin.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.S3Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A stand-in for AWS's STS. For a web identity token of its one role it gives the keys of the tests' S3 server. */
final class TokenService implements AutoCloseable {
    static final String ROLE = "arn:aws:iam::000000000000:role/bobbin";

    private static final String SESSION = """
            <AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult>
              <Credentials>
                <AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey>
                <SessionToken>marker-session</SessionToken><Expiration>%s</Expiration>
              </Credentials>
              <AssumedRoleUser><Arn>arn:aws:sts::000000000000:assumed-role/bobbin/bobbin</Arn></AssumedRoleUser>
            </AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>
            """;

    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.free()), 0);
    private final List<String> tokens = new CopyOnWriteArrayList<>();

    TokenService() throws IOException {
        server.createContext("/", this::answer);
        server.start();
    }

    String endpoint() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Those that it has exchanged, in order. */
    List<String> tokens() {
        return tokens;
    }

    private void answer(HttpExchange call) throws IOException {
        try (call) {
            Map<String, String> form = Splitter.on('&')
                    .withKeyValueSeparator('=')
                    .split(URLDecoder.decode(new String(call.getRequestBody().readAllBytes(), UTF_8), UTF_8));
            if (!"AssumeRoleWithWebIdentity".equals(form.get("Action")) || !ROLE.equals(form.get("RoleArn"))) {
                call.sendResponseHeaders(403, -1);
                return;
            }
            tokens.add(form.get("WebIdentityToken"));
            call.sendResponseHeaders(200, 0);
            call.getResponseBody()
                    .write(SESSION.formatted(
                                    S3Server.ACCESS_KEY,
                                    S3Server.SECRET_KEY,
                                    Instant.now().plusSeconds(3_600))
                            .getBytes(UTF_8));
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
