package dev.bobbin.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.client.terminal.JobReport;
import dev.bobbin.client.terminal.ProgressLine;
import dev.bobbin.client.terminal.SafeText;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.model.Json;
import java.io.PrintWriter;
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

    private static final int TOP = 10;

    private final KafkaClients kafka;
    private final PrintWriter out;
    private final ProgressLine progress;

    DemoClient(String bootstrapServers, PrintWriter out, ProgressLine progress) {
        this.kafka = new KafkaClients(Map.of(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers));
        this.out = out;
        this.progress = progress;
    }

    /** Says whether the job succeeded. */
    boolean countWords(List<Path> inputs, Path output) {
        ObjectNode request =
                Json.MAPPER.createObjectNode().put("type", "wordcount").put("requestId", "demo");
        ArrayNode inputPaths = request.putArray("inputPaths");
        inputs.forEach(input -> inputPaths.add("file://" + input));
        request.put("outputPath", "file://" + output).put("top", TOP);
        out.printf("%nSending to %s.requests:%n  %s%n%n", TOPIC_PREFIX, SafeText.line(request.toString()));
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of())) {
            KafkaClients.get(producer.send(new ProducerRecord<>(TOPIC_PREFIX + ".requests", Json.write(request))));
        }
        JsonNode result = followToEnd();
        new JobReport(result, out).print();
        if (result.has("error")) {
            progress.note("bobbin: " + JobReport.failure(result));
        }
        return !result.has("error");
    }

    private JsonNode followToEnd() {
        KafkaConsumer<byte[], byte[]> consumer = kafka.consumer(Map.of());
        try (progress) {
            consumer.assign(consumer.partitionsFor(TOPIC_PREFIX + ".events").stream()
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList());
            while (true) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
                    JsonNode event = Json.read(record.value(), JsonNode.class);
                    if (event.has("finishTime")) {
                        return event;
                    }
                    progress.show(event);
                }
            }
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
