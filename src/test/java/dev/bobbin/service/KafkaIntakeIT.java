package dev.bobbin.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.ledger.records.CommandRecords;
import dev.bobbin.model.Json;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.TopicLog;
import dev.bobbin.testing.TopicLog.Message;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class KafkaIntakeIT {
    private final Installation bobbin = Installation.shared();
    private final Jobs jobs = new Jobs();

    @Test
    void aRequestBecomesOneApplicationAndOneResult() throws Exception {
        String id = Jobs.newId("first");

        bobbin.send(jobs.onYarn(id), "traceparent", "00-abc-def-01", "correlation-id", "mine", "other", "dropped");

        Message result = bobbin.results().awaitKey(id);
        jobs.assertRight(result.json());
        assertThat(Stream.of("traceparent", "correlation-id", "other").map(result::header))
                .containsExactly("00-abc-def-01", "mine", null);
        assertThat(Yarn.shared().applicationsOf(id))
                .singleElement()
                .extracting(application -> application.getApplicationId().toString())
                .isEqualTo(result.json().at("/applicationIds/0").asText());
        assertThat(result.json().at("/counters/MAP_INPUT_RECORDS").asLong()).isOne();
        assertThat(result.json().get("trackingUrl").asText()).startsWith("http://");
        bobbin.events()
                .awaitFirst(event -> id.equals(event.key()) && event.json().has("finishTime"));
        assertThat(bobbin.events().withKey(id).stream()
                        .map(event -> event.json().get("status").asText())
                        .distinct())
                .containsExactly("PENDING", "RUNNING", "SUCCEEDED");
        assertThat(bobbin.events().withKey(id).stream()
                        .map(event -> event.json().get("progress").asDouble())
                        .toList())
                .isSorted()
                .endsWith(1.0);
    }

    @Test
    void eachBadRecordIsRejectedWithItsCauseAndTheNextIsServed() throws Exception {
        String id = Jobs.newId("bom");
        Map<String, Object> badByCause = new LinkedHashMap<>();
        badByCause.put("is empty", "");
        badByCause.put("no value", null);
        badByCause.put("not valid JSON", new byte[] {'{', (byte) 0xff, 0x01});
        badByCause.put("nested", "[".repeat(10_000));
        badByCause.put("too large", jobs.local(id).put("name", "x".repeat(900_000)));
        badByCause.put("Did you mean 'wordcount'", jobs.local(id).put("type", "word-count"));
        badByCause.put("Did you mean 'tokenizer'", jobs.local(id).put("tokeniser", "words"));
        badByCause.put("bobbin.paths.allowed", jobs.local(id).put("inputPaths", "file:///etc/hostname"));
        Map<String, Long> offsets = new HashMap<>();
        badByCause.forEach((cause, bad) -> offsets.put(
                cause, bobbin.send(bad, "correlation-id", id + cause).offset()));

        bobbin.send("\uFEFF" + jobs.local(id));

        jobs.assertRight(bobbin.awaitResult(id));
        badByCause.forEach((cause, bad) -> {
            Predicate<Message> ours = message -> (id + cause).equals(message.header("correlation-id"));
            JsonNode rejection = bobbin.results().awaitFirst(ours).json();
            assertThat(rejection.get("status").asText()).isEqualTo("REJECTED");
            assertThat(rejection.at("/error/message").asText()).contains(cause);
            Message letter = bobbin.deadLetters().awaitFirst(ours);
            assertThat(letter.record().value()).isEqualTo(bobbin.record(bad).value());
            assertThat(letter.header("bobbin-masked")).isNull();
            assertThat(letter.header("bobbin-error-message")).contains(cause);
            assertThat(letter.header("bobbin-job-id"))
                    .isEqualTo(rejection.get("jobId").asText());
            assertThat(letter.header("bobbin-origin-offset"))
                    .isEqualTo(offsets.get(cause).toString());
        });
    }

    @Test
    void aPasswordGoesNoFurtherThanTheRequestTopic() throws Exception {
        String id = Jobs.newId("password");
        String password = Jobs.newId("hush");
        String uri = "sftp://me:" + password + "@partner/in";
        String request = jobs.local(id).put("inputPaths", uri).toString();
        List<byte[]> bad = List.of(
                request.getBytes(StandardCharsets.UTF_8),
                request.replace("/", "\\/").replace("}", "").getBytes(StandardCharsets.UTF_8),
                (request + " ".repeat(300_000)).getBytes(StandardCharsets.UTF_8),
                request.getBytes(StandardCharsets.UTF_16LE));
        TopicLog commands = bobbin.log("commands");

        for (int i = 0; i < bad.size(); i++) {
            ProducerRecord<byte[], byte[]> record =
                    new ProducerRecord<>(bobbin.topic("requests"), uri.getBytes(StandardCharsets.UTF_8), bad.get(i));
            record.headers().add("correlation-id", (id + i + " " + uri).getBytes(StandardCharsets.UTF_8));
            bobbin.producer().send(record).get();
        }
        bobbin.send(jobs.local(id), "correlation-id", uri);

        assertThat(bobbin.results().awaitKey(id).header("correlation-id")).isEqualTo("sftp://***@partner/in");
        jobs.assertRight(bobbin.awaitResult(id));
        for (int i = 0; i < bad.size(); i++) {
            String ours = id + i + " sftp://***@partner/in";
            Message letter = bobbin.deadLetters().awaitFirst(message -> ours.equals(message.header("correlation-id")));
            assertThat(letter.header("bobbin-masked")).isEqualTo("true");
            assertThat(letter.key()).isEqualTo("sftp://***@partner/in");
            assertThat(readable(letter.record().value()))
                    .contains("***@partner")
                    .doesNotContain(password);
            String rejection = letter.header("bobbin-job-id");
            bobbin.results().awaitKey(rejection);
            bobbin.log("ledger").awaitKey("job/" + rejection);
        }
        commands.awaitFirst(command -> readable(command.record().value()).contains("\"" + id + "\"")
                && !readable(command.record().value()).contains("***"));
        assertThat(commands.all())
                .map(command ->
                        CommandRecords.parse(command.record()).orElseThrow().raw())
                .noneMatch(
                        raw -> (readable(raw.key()) + readable(raw.value()) + raw.traceHeaders()).contains(password));
        for (TopicLog topic : List.of(commands, bobbin.log("ledger"), bobbin.results(), bobbin.events())) {
            assertThat(topic.all())
                    .noneMatch(message -> readable(message.record().value()).contains(password));
        }
        assertThat(bobbin.replica().process().output()).doesNotContain(password);
    }

    /** ASCII shows through, whether it was UTF-8 or UTF-16. */
    private static String readable(byte[] bytes) {
        return bytes == null ? "" : new String(bytes, StandardCharsets.ISO_8859_1).replace("\0", "");
    }

    @Test
    void aRepeatIsAnsweredOnTheEventsTopicAndStartsNothing() throws Exception {
        String id = Jobs.newId("again");
        JsonNode first = bobbin.run(jobs.local(id));

        bobbin.send(jobs.local(id).toPrettyString(), "correlation-id", id);

        assertThat(bobbin.events()
                        .awaitFirst(event -> id.equals(event.header("correlation-id")))
                        .json())
                .isEqualTo(first);
        assertThat(bobbin.results().withKey(id)).hasSize(1);
        assertThat(jobs.outputsOf(id)).filteredOn(name -> !name.startsWith("_")).hasSize(1);
    }

    @Test
    void idsThatDifferInCaseAreTwoJobsOnYarn() throws Exception {
        String id = Jobs.newId("daily");
        String capital = "D" + id.substring(1);

        bobbin.send(jobs.onYarn(id));
        bobbin.send(jobs.onYarn(capital));

        jobs.assertRight(bobbin.awaitResult(id));
        jobs.assertRight(bobbin.awaitResult(capital));
        assertThat(bobbin.awaitResult(id).get("applicationIds"))
                .isNotEqualTo(bobbin.awaitResult(capital).get("applicationIds"));
    }

    @Test
    void aBurstOverAllPartitionsIsDecidedWholeAndInEachPartitionsOrder() {
        List<String> ids = IntStream.range(0, 150).mapToObj(i -> "burst-" + i).toList();
        for (int i = 0; i < ids.size(); i++) {
            // Of two requests with one id, the one that is decided first becomes the job.
            for (Object request : List.of(
                    jobs.waiting(ids.get(i)).put("name", "first" + i),
                    jobs.waiting(ids.get(i)),
                    Map.of("type", "cancel", "jobId", ids.get(i)))) {
                var unused = bobbin.producer()
                        .send(new ProducerRecord<>(bobbin.topic("requests"), i % 3, null, Json.write(request)));
            }
        }

        assertThat(ids)
                .allSatisfy(
                        each -> assertThat(bobbin.awaitResult(each).path("name").asText())
                                .startsWith("first"));
    }

    @Test
    void aRecordOlderThanTheRetentionIsRejected() {
        String id = Jobs.newId("old");
        long lastMonth = Instant.now().minus(Duration.ofDays(30)).toEpochMilli();

        KafkaClients.get(bobbin.producer()
                .send(new ProducerRecord<>(bobbin.topic("requests"), 1, lastMonth, null, Json.write(jobs.local(id)))));

        JsonNode result = bobbin.results()
                .awaitFirst(message -> message.json().path("requestId").asText().equals(id))
                .json();
        assertThat(Jobs.errorCode(result)).isEqualTo("REQUEST_EXPIRED");
    }

    @Test
    void aFailedJobIsRerunWithThoseThatFailedAfterIt() throws Exception {
        String pull = Jobs.newId("pull");
        String count = Jobs.newId("count");
        String input = jobs.write("other.txt", "") + ".late";
        bobbin.send(jobs.local(count).put("after", pull));
        assertThat(Jobs.errorCode(bobbin.run(jobs.local(pull).put("inputPaths", input))))
                .isEqualTo("INPUT_NOT_FOUND");
        assertThat(Jobs.errorCode(bobbin.awaitResult(count))).isEqualTo("DEPENDENCY_FAILED");
        jobs.write("other.txt.late", Jobs.TEXT);

        jobs.assertRight(
                bobbin.run(Map.of("type", "rerun", "jobId", pull, "requestId", pull + ".2", "downstream", true)));

        jobs.assertRight(bobbin.results()
                .awaitFirst(message -> message.json().path("rerunOf").asText().equals(count))
                .json());
        assertThat(bobbin.awaitResult(pull).get("attempt").asInt())
                .as("a missing input is not retried")
                .isOne();
    }
}
