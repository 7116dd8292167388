package dev.bobbin.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.bobbin.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Answers that a real service gives only at moments that are hard to hit. */
class WaitingTest {
    private static final String BROKEN = "the connection breaks";
    private static final String DONE =
            "200 {\"jobId\": \"j\", \"status\": \"SUCCEEDED\", \"finishTime\": \"2027-01-01T00:00:00Z\"}";

    private final List<String> bodies = new CopyOnWriteArrayList<>();
    private final StringWriter err = new StringWriter();

    @Test
    void aRequestThatGotNoAnswerIsSentAgainUnderTheSameId() throws IOException {
        assertThat(run(List.of(BROKEN, "429 {\"detail\": \"full\"}", DONE), "wordcount", "in", "-o", "out", "--wait"))
                .isZero();

        assertThat(bodies).hasSize(3).containsOnly(bodies.get(0));
        assertThat(bodies.get(0)).contains("requestId");
    }

    @Test
    void aRequestWithoutAnIdIsNeverSentTwice(@TempDir Path folder) throws IOException {
        Path request = Files.writeString(folder.resolve("request.json"), "{\"type\": \"jar\"}");

        assertThat(run(List.of(BROKEN, DONE), "submit", request.toString(), "--wait"))
                .isEqualTo(3);

        assertThat(bodies).containsExactly("{\"type\": \"jar\"}");
    }

    @Test
    void aProxysErrorPageAndAJobThatIsNotDecidedYetAreWaitedOut() throws IOException {
        List<String> answers = List.of(
                "202 {\"jobId\": \"j\", \"status\": \"PENDING\"}", "502 <html>", "404 {\"detail\": \"none\"}", DONE);

        assertThat(run(answers, "rerun", "old", "--wait")).isZero();

        assertThat(bodies).hasSize(4);
    }

    @Test
    void anotherKindOfServerIsNamedAsSuch() throws IOException {
        assertThat(run(List.of("200 <html>"), "list")).isEqualTo(3);

        assertThat(err.toString()).hasLineCount(1).contains("not as Bobbin does", "--url");
    }

    private int run(List<String> answers, String... arguments) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                String answer = answers.get(bodies.size());
                bodies.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
                if (!answer.equals(BROKEN)) {
                    exchange.sendResponseHeaders(Integer.parseInt(answer.substring(0, 3)), 0);
                    exchange.getResponseBody().write(answer.substring(4).getBytes(UTF_8));
                }
            }
        });
        server.start();
        try {
            String url = "--url=127.0.0.1:" + server.getAddress().getPort();
            return Main.commandLine()
                    .setOut(new PrintWriter(new StringWriter()))
                    .setErr(new PrintWriter(err, true))
                    .execute(Stream.concat(Stream.of(url), Stream.of(arguments)).toArray(String[]::new));
        } finally {
            server.stop(0);
        }
    }
}
