package dev.bobbin.jobtype.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.testing.Replica;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads a job's live log as a client does. */
public final class Follower {
    private final Replica rest;
    private final String path;
    private final String[] headers;
    private final StringBuilder text = new StringBuilder();
    private String query = "";

    public Follower(Replica rest, String jobId, String... headers) {
        this.rest = rest;
        this.path = "/api/jobs/" + jobId + "/logs/live";
        this.headers = headers;
    }

    /** What the probe prints when it is told to chatter. */
    public static String chatter(int lines) {
        return "waiting\n"
                + IntStream.range(0, lines).mapToObj(line -> "行 " + line + "\n").collect(Collectors.joining());
    }

    public void awaitText(String expected) {
        await().atMost(Replica.PATIENCE).until(() -> {
            assertThat(readOn()).as("it has ended").isFalse();
            return text.indexOf(expected) >= 0;
        });
    }

    /** A gap shows as a line. */
    public String toTheEnd() {
        await().atMost(Replica.PATIENCE).until(this::readOn);
        return text.toString();
    }

    private boolean readOn() {
        Replica.Answer answer = rest.get(path + query, headers);
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        JsonNode page = answer.json();
        text.append(page.get("skippedBytes").asLong() > 0 ? "[skipped]\n" : "")
                .append(page.get("text").asText());
        query = "?cursor=" + page.get("cursor").asText();
        return page.get("ended").asBoolean();
    }
}
