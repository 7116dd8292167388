package dev.bobbin.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.job.JobStatus;
import dev.bobbin.job.Json;
import dev.bobbin.ledger.KafkaClients;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Does what any team's program would: produces a request, and reads events until the result comes. */
final class DemoClient {
    static final String TOPIC_PREFIX = "bobbin";

    private static final int BAR_WIDTH = 30;
    private static final int TOP = 10;

    private final KafkaClients kafka;
    private final PrintStream out;

    DemoClient(String bootstrapServers, PrintStream out) {
        this.kafka = new KafkaClients(Map.of(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers));
        this.out = out;
    }

    /** Says whether the job succeeded. */
    boolean countWords(List<Path> inputs, Path output) {
        ObjectNode request =
                Json.MAPPER.createObjectNode().put("type", "wordcount").put("requestId", "demo");
        ArrayNode inputPaths = request.putArray("inputPaths");
        inputs.forEach(input -> inputPaths.add("file://" + input));
        request.put("outputPath", "file://" + output).put("top", TOP);
        out.printf("%nSending to %s.requests:%n  %s%n%n", TOPIC_PREFIX, request);
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of())) {
            KafkaClients.get(producer.send(new ProducerRecord<>(TOPIC_PREFIX + ".requests", Json.write(request))));
        }
        JsonNode result = followToEnd();
        if (result.has("error")) {
            out.printf(
                    "%n%s: %s%n",
                    result.at("/error/code").asText(),
                    result.at("/error/message").asText());
            return false;
        }
        show(result);
        return true;
    }

    private JsonNode followToEnd() {
        KafkaConsumer<byte[], byte[]> consumer = kafka.consumer(Map.of());
        try {
            consumer.assign(consumer.partitionsFor(TOPIC_PREFIX + ".events").stream()
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList());
            while (true) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
                    JsonNode event = Json.read(record.value(), JsonNode.class);
                    JobStatus status = JobStatus.valueOf(event.path("status").asText());
                    double progress = event.path("progress").asDouble();
                    out.printf("  %-9s [%-" + BAR_WIDTH + "s] %3.0f%%%n", status, bar(progress), 100 * progress);
                    if (status.isFinal()) {
                        return event;
                    }
                }
            }
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private void show(JsonNode result) {
        out.printf(
                "%nCounted %,d words in %,d ms. The top words:%n",
                result.path("totalWords").asLong(), result.path("durationMs").asLong());
        double most = result.at("/topWords/0/count").asDouble();
        for (JsonNode top : result.path("topWords")) {
            long count = top.path("count").asLong();
            // The word comes last, because wide characters would shift any column after it.
            out.printf(
                    "  %,11d  %-" + BAR_WIDTH + "s  %s%n",
                    count,
                    bar(count / most),
                    top.path("word").asText());
        }
        result.path("warnings").forEach(warning -> out.println("Warning: " + warning.asText()));
    }

    private static String bar(double fraction) {
        return "#".repeat((int) Math.round(fraction * BAR_WIDTH));
    }
}
