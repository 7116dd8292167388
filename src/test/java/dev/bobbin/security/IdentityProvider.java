package dev.bobbin.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpServer;
import dev.bobbin.model.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.RsaJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.AlgorithmIdentifiers;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.lang.JoseException;

/** As much of an OIDC provider as a client sees: discovery, keys, a login that asks nothing, a token for any code, and a logout. */
public final class IdentityProvider implements AutoCloseable {
    public static final String CLIENT = "bobbin";

    private final RsaJsonWebKey key = RsaJwkGenerator.generateJwk(2048);
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    /** Whoever logs in through a browser has these roles. */
    public IdentityProvider(String... browsersRoles) throws IOException, JoseException {
        key.setKeyId("only");
        serve(
                "/.well-known/openid-configuration",
                Json.write(Map.of(
                        "issuer",
                        url(),
                        "jwks_uri",
                        url() + "/keys",
                        "authorization_endpoint",
                        url() + "/login",
                        "end_session_endpoint",
                        url() + "/logout",
                        "token_endpoint",
                        url() + "/token")));
        serve("/keys", new JsonWebKeySet(key).toJson().getBytes(UTF_8));
        String token = token(CLIENT, Duration.ofHours(1), browsersRoles);
        serve("/token", Json.write(Map.of("id_token", token, "access_token", token, "token_type", "Bearer")));
        server.createContext("/login", exchange -> {
            try (exchange) {
                Map<String, String> query = Splitter.on('&')
                        .withKeyValueSeparator('=')
                        .split(exchange.getRequestURI().getRawQuery());
                exchange.getResponseHeaders()
                        .add(
                                "Location",
                                URLDecoder.decode(query.get("redirect_uri"), UTF_8) + "?code=any&state="
                                        + query.get("state"));
                exchange.sendResponseHeaders(302, -1);
            }
        });
        server.createContext("/logout", exchange -> {
            try (exchange) {
                byte[] page = ("<link rel=icon href=data:,><h1>"
                                + (exchange.getRequestURI().getQuery().equals("id_token_hint=" + token)
                                        ? "Logged out"
                                        : "Unknown session")
                                + "</h1>")
                        .getBytes(UTF_8);
                exchange.getResponseHeaders().add("Content-Type", "text/html");
                exchange.sendResponseHeaders(200, page.length);
                exchange.getResponseBody().write(page);
            }
        });
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    String token(String audience, Duration life, String... roles) throws JoseException {
        long end = Instant.now().plus(life).getEpochSecond();
        JsonWebSignature token = new JsonWebSignature();
        token.setPayloadBytes(Json.write(Map.of(
                "iss",
                url(),
                "sub",
                "somebody",
                "preferred_username",
                "just.somebody",
                "aud",
                audience,
                "iat",
                end - 3_600,
                "exp",
                end,
                "groups",
                roles)));
        token.setAlgorithmHeaderValue(AlgorithmIdentifiers.RSA_USING_SHA256);
        token.setKeyIdHeaderValue(key.getKeyId());
        token.setKey(key.getPrivateKey());
        return token.getCompactSerialization();
    }

    private void serve(String path, byte[] json) {
        server.createContext(path, exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, json.length);
                exchange.getResponseBody().write(json);
            }
        });
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
