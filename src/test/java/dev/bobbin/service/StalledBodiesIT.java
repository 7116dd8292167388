package dev.bobbin.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.TopicLog.Message;
import dev.bobbin.testing.ftp.TestCertificate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Callers who send a POST's headers, and then only a part of its body. */
class StalledBodiesIT {
    private static final String SUBMITTER = "Bearer submitter-0123456789";
    private static final int TLS_PORT = Ports.free();
    private static final String READER = "Bearer reader-0123456789";

    private static Installation bobbin;
    private static Replica rest;

    private final Jobs jobs = new Jobs();
    private final List<Socket> sockets = new ArrayList<>();

    /** The deadline outlasts every test, so nothing here passes because the stalled calls ran out of time. */
    @BeforeAll
    static void start() throws Exception {
        bobbin = Installation.create()
                .set("quarkus.http.read-timeout", "1h")
                .set("quarkus.http.ssl-port", TLS_PORT)
                .set(
                        "quarkus.http.ssl.certificate.files",
                        TestCertificate.shared().certificate())
                .set(
                        "quarkus.http.ssl.certificate.key-files",
                        TestCertificate.shared().key())
                .set("bobbin.auth.tokens.submitter.token", SUBMITTER.substring("Bearer ".length()))
                .set("bobbin.auth.tokens.submitter.roles", "submitter")
                .set("bobbin.auth.tokens.reader.token", READER.substring("Bearer ".length()))
                .set("bobbin.auth.tokens.reader.roles", "reader");
        rest = bobbin.start();
        // Quarkus opens the two ports independently, so the plain one can answer first.
        rest.process().awaitUntil("the TLS port is open", Replica.PATIENCE, () -> Ports.isListening(TLS_PORT));
    }

    @AfterAll
    static void stop() {
        bobbin.close();
    }

    @AfterEach
    void hangUp() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Test
    void othersAreServedWhileBodiesStallAndAStalledBodyCanStillBeFinished() throws IOException {
        byte[] request = jobs.waiting("late").toString().getBytes(UTF_8);
        Socket late = post(rest, SUBMITTER, request.length + 1, 1);
        for (int i = 0; i < 300; i++) {
            post(rest, SUBMITTER, 1_000, 1);
        }

        assertThat(rest.get("/q/health/live").status()).isEqualTo(200);
        assertThat(submit(jobs.waiting("prompt"))).isEqualTo(202);
        assertThat(rest.get("/api/jobs/prompt", "Authorization", READER).status())
                .isEqualTo(200);
        assertThat(answered()).isEmpty();
        late.getOutputStream().write(request);
        assertThat(head(late)).startsWith("HTTP/1.1 202");
    }

    @Test
    void stalledBodiesThatFillTheRoomGiveWayToAWholeOne() throws IOException {
        for (int i = 0; i < 200; i++) {
            post(rest, SUBMITTER, 256_000, 255_000);
        }

        // At most 131 of them fit in 32 MB.
        await().atMost(Replica.PATIENCE).until(() -> answered().size() >= 69);
        assertThat(submit(jobs.waiting("large") + " ".repeat(250_000))).isEqualTo(202);
        assertThat(answered()).hasSizeLessThan(100);
        for (Socket socket : answered()) {
            assertThat(head(socket)).startsWith("HTTP/1.1 503").containsIgnoringCase("Retry-After: 5");
        }
    }

    @Test
    void aRefusalDoesNotWaitForTheRestOfTheBody() throws IOException {
        assertThat(head(post(rest, "Bearer unknown", 1_000, 1))).startsWith("HTTP/1.1 401");
        assertThat(head(post(rest, READER, 1_000, 1))).startsWith("HTTP/1.1 403");
        assertThat(head(post(rest, SUBMITTER, 900_000, 300_000))).startsWith("HTTP/1.1 413");

        Message letter = bobbin.deadLetters().awaitFirst(message -> "true".equals(message.header("bobbin-truncated")));
        assertThat(letter.record().value()).hasSize(256 * 1024 + 1);
    }

    @Test
    void aClientThatAsksBeforeItSendsIsToldToGoOn() throws Exception {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(
                TestCertificate.shared().keyStore().toFile(), TestCertificate.STORE_PASSWORD.toCharArray()));
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        for (HttpClient.Version version : HttpClient.Version.values()) {
            HttpClient client =
                    HttpClient.newBuilder().version(version).sslContext(tls).build();
            HttpRequest request = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + TLS_PORT + "/api/jobs"))
                    .header("Authorization", SUBMITTER)
                    .expectContinue(true)
                    .timeout(Replica.PATIENCE)
                    .POST(HttpRequest.BodyPublishers.ofString(
                            jobs.waiting(version.name()).toString()))
                    .build();

            HttpResponse<String> answer = client.send(request, HttpResponse.BodyHandlers.ofString());

            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(202);
            assertThat(answer.version()).isEqualTo(version);
        }
    }

    @Test
    void anUploadIsNotUpgradedToHttp2WhichWouldReadItWithoutFlowControl() throws Exception {
        HttpResponse<String> answer = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(rest.url() + "/api/uploads"))
                                .header("Authorization", SUBMITTER)
                                .POST(HttpRequest.BodyPublishers.ofString("a"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());

        assertThat(answer.statusCode()).isEqualTo(201);
        assertThat(answer.version()).isEqualTo(HttpClient.Version.HTTP_1_1);
    }

    @Test
    void aBodyThatMissesItsDeadlineGets408AndLosesItsConnection() throws IOException {
        try (Installation impatient = Installation.create().set("quarkus.http.read-timeout", "1s")) {
            Socket socket = post(impatient.start(), SUBMITTER, 1_000, 1);

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 408")
                    .contains("application/problem+json", "did not arrive within 1 s");
        }
    }

    private static int submit(Object request) {
        return rest.post("/api/jobs", request, "Authorization", SUBMITTER).status();
    }

    private Socket post(Replica replica, String authorization, int promised, int sent) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), replica.port());
        sockets.add(socket);
        socket.setSoTimeout((int) Replica.PATIENCE.toMillis());
        String call = "POST /api/jobs HTTP/1.1\r\nHost: localhost\r\nAuthorization: " + authorization
                + "\r\nContent-Length: " + promised + "\r\n\r\n" + " ".repeat(sent);
        socket.getOutputStream().write(call.getBytes(UTF_8));
        return socket;
    }

    private List<Socket> answered() throws IOException {
        List<Socket> answered = new ArrayList<>();
        for (Socket socket : sockets) {
            if (socket.getInputStream().available() > 0) {
                answered.add(socket);
            }
        }
        return answered;
    }

    private static String head(Socket socket) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = socket.getInputStream().read();
            assertThat(next).as("the connection is open after '%s'", head).isNotNegative();
            head.append((char) next);
        }
        return head.toString();
    }
}
