import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends a word count and prints its result. Needs kafka-clients and jackson-databind. */
public class WordCount {
    private static final String BROKERS = System.getenv().getOrDefault("KAFKA_BOOTSTRAP_SERVERS", "127.0.0.1:9092");
    private static final ObjectMapper JSON = new ObjectMapper();

    public static void main(String[] args) throws Exception {
        if (args.length != 2) {
            System.err.println("Usage: WordCount INPUT OUTPUT");
            System.exit(2);
        }
        java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.WARNING);
        String id = "java-" + UUID.randomUUID();
        JsonNode result = run(id, Map.of(
                "type", "wordcount", "requestId", id, "inputPaths", List.of(args[0]), "outputPath", args[1], "top", 3));
        System.out.println(result);
        System.exit(result.get("status").asText().equals("SUCCEEDED") ? 0 : 1);
    }

    static JsonNode run(String requestId, Object request) throws Exception {
        Map<String, Object> reading = Map.of("bootstrap.servers", BROKERS, "isolation.level", "read_committed");
        Map<String, Object> writing = Map.of("bootstrap.servers", BROKERS);
        try (var consumer = new KafkaConsumer<>(reading, new StringDeserializer(), new StringDeserializer());
                var producer = new KafkaProducer<>(writing, new StringSerializer(), new StringSerializer())) {
            // Find the end of the results before sending, so that a quick job's result cannot be missed.
            List<TopicPartition> partitions = consumer.partitionsFor("bobbin.results").stream()
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.endOffsets(partitions).forEach(consumer::seek);

            producer.send(new ProducerRecord<>("bobbin.requests", JSON.writeValueAsString(request))).get();

            // Matched by requestId, because a rejection has a jobId of its own.
            while (true) {
                for (var record : consumer.poll(Duration.ofSeconds(1))) {
                    JsonNode result = JSON.readTree(record.value());
                    if (result.path("requestId").asText().equals(requestId)) {
                        return result;
                    }
                }
            }
        }
    }
}
