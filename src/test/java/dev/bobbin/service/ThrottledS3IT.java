package dev.bobbin.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.S3Server;
import dev.bobbin.testing.TcpProxy;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** S3 answers 503 while a word count publishes over an earlier result. */
@Tag("long")
class ThrottledS3IT {
    private static final Pattern NOTHING = Pattern.compile("(?!)");
    private static final Pattern EVERY_WRITE = Pattern.compile("(PUT|POST|DELETE) /");
    private static final Pattern COMPLETING_A_PART = Pattern.compile("POST /\\S*part-r-00000\\?uploadId=");

    private final Jobs jobs = new Jobs();
    private final String output = S3Server.shared().newBucket() + "/result";
    private volatile Pattern refused = NOTHING;
    private TcpProxy proxy;
    private Installation bobbin;
    private Replica rest;
    private FileSystem s3;

    @BeforeEach
    void start() throws IOException {
        Map<String, String> direct = S3Server.shared().properties();
        proxy = new TcpProxy(URI.create(direct.get("fs.s3a.endpoint")).getPort(), this::throttle);
        bobbin = Installation.create().set("bobbin.max-running", 1).set("bobbin.paths.also-allowed", output);
        Configuration conf = new Configuration();
        direct.forEach(conf::set);
        s3 = FileSystem.newInstance(URI.create(output), conf);
        direct.forEach(bobbin::setInHadoop);
        rest = bobbin.setInHadoop("fs.s3a.endpoint", "http://" + proxy.address())
                .start();
        assertThat(rest.run(countOf("old")).get("status").asText()).isEqualTo("SUCCEEDED");
    }

    @AfterEach
    void stop() throws IOException {
        bobbin.close();
        proxy.close();
        s3.close();
    }

    @Test
    void theJobSaysWhyFreesItsSlotAndCanBeAbandonedWithTheOldResultWhole() throws Exception {
        refused = EVERY_WRITE;
        rest.submit(countOf("new"));
        awaitStuck("new");
        jobs.assertRight(rest.run(jobs.local("other")));
        rest.submit(countOf("next"));
        assertThat(rest.job("next").get("waitingFor").toString()).contains("held by new");

        abandon("new");
        assertThat(wholeResult()).isEqualTo("old\t1\n");

        refused = NOTHING;
        assertThat(rest.awaitEnd("next").get("status").asText()).isEqualTo("SUCCEEDED");
        awaitNoLeftovers();
        assertThat(wholeResult()).isEqualTo("next\t1\n");
    }

    @Test
    void aResultThatWasAbandonedHalfWayIsFinishedOnceS3Answers() throws Exception {
        refused = COMPLETING_A_PART;
        rest.submit(countOf("new"));
        awaitStuck("new");
        abandon("new");
        assertThat(s3.exists(new Path(output, "_SUCCESS"))).isFalse();

        refused = NOTHING;
        awaitNoLeftovers();
        assertThat(wholeResult()).isEqualTo("new\t1\n");
    }

    private ObjectNode countOf(String word) {
        return jobs.local(word)
                .put("inputPaths", jobs.write(word + ".txt", word))
                .put("outputPath", output)
                .put("outputLayout", "exact")
                .put("overwrite", true);
    }

    private void awaitStuck(String id) {
        await().atMost(Replica.PATIENCE)
                .untilAsserted(() ->
                        assertThat(rest.job(id).path("waitingFor").toString()).contains("503"));
        assertThat(rest.process().output().lines())
                .anyMatch(line -> line.contains(id) && line.contains("is waiting for"));
    }

    private void abandon(String id) {
        assertThat(Jobs.errorCode(rest.post("/api/jobs/" + id + "/abandon", "").json()))
                .isEqualTo("OUTCOME_UNKNOWN");
    }

    private void awaitNoLeftovers() {
        await().atMost(Replica.PATIENCE)
                .untilAsserted(() -> assertThat(jobs.leftovers(bobbin)).isEmpty());
    }

    private String wholeResult() throws IOException {
        assertThat(s3.exists(new Path(output, "_SUCCESS"))).isTrue();
        try (InputStream in = s3.open(new Path(output, "part-r-00000"))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private TcpProxy.Tap throttle(Socket client) {
        return bytes -> {
            if (!refused.matcher(bytes).lookingAt()) {
                return !client.isOutputShutdown();
            }
            String error = "<Error><Code>SlowDown</Code><Message>Please reduce your request rate.</Message></Error>";
            client.getOutputStream()
                    .write(("HTTP/1.1 503 Slow Down\r\nConnection: close\r\nContent-Length: " + error.length()
                                    + "\r\n\r\n" + error)
                            .getBytes(UTF_8));
            client.shutdownOutput();
            return false;
        };
    }
}
