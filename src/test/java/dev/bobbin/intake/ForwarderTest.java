package dev.bobbin.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.decide.Decider;
import dev.bobbin.decide.MemoryLedger;
import dev.bobbin.decide.Requests;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.Json;
import dev.bobbin.model.request.Action;
import dev.bobbin.model.request.Command;
import dev.bobbin.model.request.Envelope;
import dev.bobbin.model.state.Limits;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The real forwarder and decider, with topics in memory. At most three jobs may wait. */
class ForwarderTest {
    private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");
    private static final Limits LIMITS = new Limits(
            1, 3, 1L << 30, 1L << 30, Duration.ofDays(7), Duration.ofMinutes(10), Duration.ZERO, Map.of("default", 1));

    private final MemoryLedger ledger = new MemoryLedger();
    private final Decider decider = ledger.restart(LIMITS, NOW);
    private final Deque<Forwarder.Batch> topic = new ArrayDeque<>();
    private final List<Envelope> commands = new ArrayList<>();
    private final List<Long> acknowledged = new ArrayList<>();
    private final Forwarder forwarder = new Forwarder(
            "default", wait -> Optional.ofNullable(topic.poll()), name -> "id", this::append, ledger.view(), LIMITS);
    private long produced;
    private int failuresLeft;

    @Test
    void aBatchIsAcknowledgedOnlyWhenItsLastRecordIsDurable() throws InterruptedException {
        produce(job("a", "x"), job("b", "x"));
        produce(job("c", "x"), job("d", "x"));

        settle();

        assertThat(commands).hasSize(3);
        assertThat(acknowledged).containsExactly(1L);
    }

    @Test
    void aPipelineCountsAsAllOfItsSteps() throws InterruptedException {
        String pipeline = "{\"requestId\": \"p\", \"after\": \"x\", \"steps\": [{}, {}]}";
        produce(pipeline, job("a", "x"), job("b", "x"));

        forwarder.step();

        assertThat(commands).hasSize(1);
    }

    @Test
    void aGroupThatKafkaRefusesIsSentAgain() throws InterruptedException {
        failuresLeft = 1;
        produce(job("a", "x"));

        settle();

        assertThat(commands).hasSize(1);
        assertThat(acknowledged).containsExactly(0L);
    }

    @Test
    void theJobThatAFullBacklogWaitsForGetsThroughInOrder() throws InterruptedException {
        produce(job("a", "x"), job("b", "x"), job("c", "x"), job("d", "x"));
        produce(job("x", "y"), job("e", "x"));

        settle();

        assertThat(ledger.view().jobs().active())
                .extracting(job -> job.id().value())
                .containsExactly("a", "b", "c", "d", "x");
    }

    @Test
    void aCancelGetsPastAFullBacklog() throws InterruptedException {
        produce(job("a", "x"), job("b", "x"), job("c", "x"));
        produce("{\"type\": \"cancel\", \"jobId\": \"a\"}");

        settle();

        assertThat(ledger.view().jobs().find(new JobId("a")).orElseThrow().status())
                .isEqualTo(JobStatus.KILLED);
    }

    @Test
    void aPasswordNeverReachesTheCommandsTopic() throws InterruptedException {
        produce("{\"requestId\": \"a\", \"after\": \"x\", \"source\": \"ftp://me:hush@host/in\"}");

        settle();

        assertThat(new String(commands.get(0).raw().value(), UTF_8))
                .contains("@host")
                .doesNotContain("hush");
    }

    private void settle() throws InterruptedException {
        for (int step = 0; step < 6; step++) {
            forwarder.step();
        }
    }

    private static String job(String id, String after) {
        return "{\"type\": \"wordcount\", \"requestId\": \"" + id + "\", \"after\": \"" + after + "\"}";
    }

    private void produce(String... requests) {
        List<ConsumerRecord<byte[], byte[]>> records = Stream.of(requests)
                .map(json -> new ConsumerRecord<byte[], byte[]>("requests", 0, produced++, null, json.getBytes(UTF_8)))
                .toList();
        long last = produced - 1;
        topic.add(new Forwarder.Batch(
                new ConsumerRecords<>(Map.of(new TopicPartition("requests", 0), records), Map.of()),
                () -> acknowledged.add(last)));
    }

    private long append(List<Envelope> group) {
        if (failuresLeft-- > 0) {
            throw new KafkaException("away");
        }
        commands.addAll(group);
        ledger.commit(
                decider.decide(
                        List.of(), group.stream().map(ForwarderTest::admit).iterator(), NOW),
                commands.size(),
                decider.nextSequence());
        return commands.size() - 1L;
    }

    private static Command admit(Envelope envelope) {
        JsonNode sent = Json.read(envelope.raw().value(), JsonNode.class);
        Action action = sent.has("jobId")
                ? new Action.Cancel(new JobId(sent.get("jobId").asText()))
                : new Action.Submit(Requests.of(
                        request -> request.after = List.of(sent.get("after").asText())));
        return Requests.command(envelope.origin(), sent.path("requestId").textValue(), action, "c");
    }
}
