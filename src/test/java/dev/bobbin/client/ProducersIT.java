package dev.bobbin.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.model.Json;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.TopicLog;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.core.message.Encoding;
import io.cloudevents.jackson.JsonFormat;
import io.cloudevents.kafka.CloudEventDeserializer;
import io.cloudevents.kafka.CloudEventSerializer;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.requestreply.ReplyingKafkaTemplate;
import org.springframework.kafka.support.TopicPartitionOffset;

/** The service as applications meet it: through Spring's template, the CloudEvents SDK and Schema Registry framing. */
class ProducersIT {
    private static final String REQUESTS = "bobbin.requests";
    private static final Workbench BENCH = Workbench.shared();
    private static final Map<String, Object> BROKER = Map.of("bootstrap.servers", BENCH.kafkaAddress());
    private static final KafkaClients KAFKA = new KafkaClients(BROKER);
    private static final KafkaProducer<byte[], byte[]> PRODUCER = KAFKA.producer(Map.of());
    private static final TopicLog RESULTS = new TopicLog(KAFKA, "bobbin.results");
    private static final TopicLog DEAD_LETTERS = new TopicLog(KAFKA, "bobbin.dead-letter");

    @AfterAll
    static void close() {
        RESULTS.close();
        DEAD_LETTERS.close();
        PRODUCER.close();
        KAFKA.close();
    }

    @Test
    void springsTemplateGetsResultsRepeatsAndRejectionsOnItsOwnPartition() {
        create(new NewTopic("replies.spring", 3, (short) 1));
        ContainerProperties partition = new ContainerProperties(new TopicPartitionOffset("replies.spring", 2, 0L));
        partition.setAckMode(ContainerProperties.AckMode.MANUAL);
        var producers = new DefaultKafkaProducerFactory<>(BROKER, new StringSerializer(), new StringSerializer());
        var template = new ReplyingKafkaTemplate<>(
                producers,
                new KafkaMessageListenerContainer<>(
                        new DefaultKafkaConsumerFactory<>(BROKER, new StringDeserializer(), new StringDeserializer()),
                        partition));
        template.start();
        Function<Object, CompletableFuture<JsonNode>> ask = request -> template.sendAndReceive(
                        new ProducerRecord<>(REQUESTS, 0, null, new String(Json.write(request), UTF_8)),
                        Replica.PATIENCE)
                .thenApply(reply -> Json.read(reply.value().getBytes(UTF_8), JsonNode.class));
        try {
            ObjectNode request = Workbench.wordCount("spring-job").put("after", "spring-first");
            CompletableFuture<JsonNode> first = ask.apply(request);
            CompletableFuture<JsonNode> whileItWaits = ask.apply(request);
            JsonNode rejection =
                    ask.apply(Workbench.wordCount("spring-bad").put("topp", 1)).join();
            assertThat(rejection.at("/error/code").asText()).isEqualTo("INVALID_REQUEST");
            assertThat(first).isNotDone();

            ask.apply(Workbench.wordCount("spring-first")).join();

            JsonNode result = RESULTS.awaitKey("spring-job").json();
            assertThat(result.path("totalWords").asInt()).isEqualTo(6);
            assertThat(result.path("submittedBy").asText()).isEqualTo(REQUESTS);
            assertThat(List.of(
                            first.join(),
                            whileItWaits.join(),
                            ask.apply(request).join()))
                    .containsOnly(result);
            assertThat(RESULTS.withKey("spring-job")).hasSize(1);
        } finally {
            template.stop();
            producers.destroy();
        }
    }

    @Test
    void aReplyTopicThatIsMissingOrRefusesWritesHoldsUpNothingAndGetsItsReplyOnceMended() {
        create(new NewTopic("replies.sound", 1, (short) 1));
        create(new NewTopic("replies.small", 1, (short) 1).configs(Map.of("max.message.bytes", "100")));
        for (String topic : List.of("missing", "small", "sound")) {
            send(Json.write(Map.of("requestId", "to-" + topic)), "kafka_replyTopic", "replies." + topic);
        }
        create(new NewTopic("replies.narrow", 1, (short) 1));
        send(
                Json.write(Map.of("requestId", "to-narrow")),
                "kafka_replyTopic",
                "replies.narrow",
                "kafka_replyPartition",
                "1");

        assertThat(firstReplyOn("replies.sound")).isEqualTo(resultOf("to-sound"));
        JsonNode small = resultOf("to-small");
        JsonNode missing = resultOf("to-missing");
        await().atMost(Replica.PATIENCE).untilAsserted(() -> {
            assertThat(BENCH.rest().process().output())
                    .contains(
                            "replies.missing refuses writes",
                            "replies.small refuses writes",
                            "replies.narrow has no partition 1")
                    .doesNotContain("replies.narrow refuses writes");
            assertThat(BENCH.rest().metric("bobbin_undelivered_replies")).isEqualTo(3);
        });
        assertThat(KafkaClients.get(KAFKA.admin().listTopics().names())).doesNotContain("replies.missing");

        create(new NewTopic("replies.missing", 1, (short) 1));
        KafkaClients.get(KAFKA.admin()
                .createPartitions(Map.of("replies.narrow", NewPartitions.increaseTo(2)))
                .all());
        restoreDefault("replies.small", "max.message.bytes");

        assertThat(firstReplyOn("replies.missing")).isEqualTo(missing);
        assertThat(firstReplyOn("replies.small")).isEqualTo(small);
        await().atMost(Replica.PATIENCE).until(() -> BENCH.rest().metric("bobbin_undelivered_replies") == 0);
    }

    @Test
    void aReplyThatItsTopicRefusesCostsNoneOfThoseInTheSameBurst() {
        // A compacted topic refuses a record without a key, such as the report of a cancel by filter.
        create(new NewTopic("replies.burst", 1, (short) 1).configs(Map.of("cleanup.policy", "compact")));
        byte[] job = Json.write(Workbench.wordCount("burst"));
        byte[] report = Json.write(Map.of("type", "cancel", "all", true, "dryRun", true));
        send(job);
        resultOf("burst");

        List<String> ids = IntStream.range(0, 200).mapToObj(String::valueOf).toList();
        List<Future<?>> sent = new ArrayList<>();
        for (String id : ids) {
            sent.add(PRODUCER.send(record(job, "kafka_replyTopic", "replies.burst", "correlation-id", id)));
            if (id.equals("100")) {
                sent.add(PRODUCER.send(record(report, "kafka_replyTopic", "replies.burst")));
            }
        }
        sent.forEach(KafkaClients::get);

        try (TopicLog replies = new TopicLog(KAFKA, "replies.burst")) {
            await().atMost(Replica.PATIENCE)
                    .untilAsserted(() -> assertThat(replies.withKey("burst"))
                            .map(reply -> new String(
                                    reply.record()
                                            .headers()
                                            .lastHeader("correlation-id")
                                            .value(),
                                    UTF_8))
                            .hasSameElementsAs(ids));
        }
        restoreDefault("replies.burst", "cleanup.policy");
        await().atMost(Replica.PATIENCE).until(() -> BENCH.rest().metric("bobbin_undelivered_replies") == 0);
    }

    @Test
    void aReplyTopicThatIsNotAllowedRunsNothing() {
        send(Json.write(Workbench.wordCount("reply-elsewhere")), "kafka_replyTopic", "payroll");

        JsonNode result = resultOf("reply-elsewhere");
        assertThat(result.at("/error/code").asText()).isEqualTo("FORBIDDEN");
        assertThat(result.at("/error/message").asText()).contains("payroll", "bobbin.topics.reply-allowed");
    }

    @Test
    void aFramedRequestRunsAndItsHeadersComeBackByteForByte() {
        byte[] correlationId = {0, -1, -128, '"', '\\', 10, -61};
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(
                REQUESTS, Bytes.concat(new byte[] {0, 0, 0, 0, 42}, Json.write(Workbench.wordCount("framed"))));
        record.headers()
                .add("kafka_correlationId", correlationId)
                .add("tracestate", "a=1,b=2".getBytes(UTF_8))
                .add("baggage", ("team=" + "x".repeat(5_000)).getBytes(UTF_8));
        KafkaClients.get(PRODUCER.send(record));

        TopicLog.Message result = RESULTS.awaitKey("framed");
        assertThat(result.json().path("totalWords").asInt()).isEqualTo(6);
        assertThat(result.record().headers()).containsExactlyInAnyOrderElementsOf(record.headers());
    }

    @ParameterizedTest
    @CsvSource({
        "binary, BINARY, application/json",
        "structured, STRUCTURED, application/json",
        "base64, STRUCTURED, application/octet-stream"
    })
    void aCloudEventIsKnownByItsIdAndItsPasswordIsMasked(String form, Encoding encoding, String contentType) {
        ObjectNode request =
                Workbench.wordCount("").<ObjectNode>without("requestId").put("after", "event-never");
        try (var events = new KafkaProducer<>(Map.of(
                        "bootstrap.servers",
                        BENCH.kafkaAddress(),
                        CloudEventSerializer.ENCODING_CONFIG,
                        encoding,
                        CloudEventSerializer.EVENT_FORMAT_CONFIG,
                        new JsonFormat(),
                        "key.serializer",
                        StringSerializer.class,
                        "value.serializer",
                        CloudEventSerializer.class));
                CloudEventDeserializer reader = new CloudEventDeserializer()) {
            BiConsumer<String, JsonNode> send = (id, data) -> KafkaClients.get(events.send(new ProducerRecord<>(
                    REQUESTS,
                    0,
                    id,
                    CloudEventBuilder.v1()
                            .withId(id)
                            .withSource(URI.create("/billing"))
                            .withType("com.example.count")
                            .withData(contentType, Json.write(data))
                            .build())));
            send.accept("event-" + form, request);
            send.accept("event-" + form, request);
            send.accept("stop-" + form, Json.MAPPER.valueToTree(Map.of("type", "cancel", "jobId", "event-" + form)));
            send.accept("leak-" + form, request.deepCopy().put("outputPath", "ftp://acme:hunter2@host/out"));

            assertThat(resultOf("leak-" + form).at("/error/message").asText()).contains("password");
            assertThat(resultOf("event-" + form).path("cancelledBy").asText()).isEqualTo(REQUESTS);
            assertThat(BENCH.rest().get("/api/jobs?search=event-" + form).json().get("jobs"))
                    .hasSize(1);
            ConsumerRecord<byte[], byte[]> dead =
                    DEAD_LETTERS.awaitKey("leak-" + form).record();
            assertThat(Json.read(
                            reader.deserialize(REQUESTS, dead.headers(), dead.value())
                                    .getData()
                                    .toBytes(),
                            JsonNode.class))
                    .isEqualTo(request.put("outputPath", "ftp://***@host/out"));
        }
    }

    @Test
    void restTakesABinaryCloudEventToo() {
        ObjectNode request = Workbench.wordCount("").without("requestId");

        assertThat(BENCH.rest()
                        .post("/api/jobs", request, "ce-id", "event-rest")
                        .status())
                .isEqualTo(202);
        assertThat(BENCH.rest()
                        .post("/api/jobs", request, "ce-id", "event-rest")
                        .status())
                .isEqualTo(200);
        assertThat(resultOf("event-rest").has("submittedBy")).isFalse();
    }

    private static void create(NewTopic topic) {
        KafkaClients.get(KAFKA.admin().createTopics(List.of(topic)).all());
    }

    private static void restoreDefault(String topic, String setting) {
        KafkaClients.get(KAFKA.admin()
                .incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.TOPIC, topic),
                        List.of(new AlterConfigOp(new ConfigEntry(setting, ""), AlterConfigOp.OpType.DELETE))))
                .all());
    }

    private static void send(byte[] value, String... namesAndValues) {
        KafkaClients.get(PRODUCER.send(record(value, namesAndValues)));
    }

    private static ProducerRecord<byte[], byte[]> record(byte[] value, String... namesAndValues) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(REQUESTS, 0, null, value);
        for (int i = 0; i < namesAndValues.length; i += 2) {
            record.headers().add(namesAndValues[i], namesAndValues[i + 1].getBytes(UTF_8));
        }
        return record;
    }

    private static JsonNode resultOf(String requestId) {
        return RESULTS.awaitFirst(
                        result -> result.json().path("requestId").asText().equals(requestId))
                .json();
    }

    private static JsonNode firstReplyOn(String topic) {
        try (TopicLog replies = new TopicLog(KAFKA, topic)) {
            return replies.awaitFirst(reply -> true).json();
        }
    }
}
