import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.requestreply.ReplyingKafkaTemplate;

/** Sends a word count and waits for its result on a reply topic. Needs spring-kafka and jackson-databind. */
@Configuration(proxyBeanMethods = false)
public class SpringWordCount {
    private static final String BROKERS = System.getenv().getOrDefault("KAFKA_BOOTSTRAP_SERVERS", "127.0.0.1:9092");
    private static final Map<String, Object> KAFKA = Map.of("bootstrap.servers", BROKERS);
    private static final ObjectMapper JSON = new ObjectMapper();

    /** It must match bobbin.topics.reply-allowed. */
    private static final String REPLY_TOPIC = "replies.wordcount";

    @Bean
    KafkaAdmin admin() {
        return new KafkaAdmin(KAFKA);
    }

    @Bean
    NewTopic replyTopic() {
        return TopicBuilder.name(REPLY_TOPIC).build();
    }

    @Bean
    ReplyingKafkaTemplate<String, String, String> bobbin() {
        // Each instance has a group of its own, so it sees every reply and picks its own by the correlation id.
        ContainerProperties replies = new ContainerProperties(REPLY_TOPIC);
        replies.setGroupId("wordcount-" + UUID.randomUUID());
        var template = new ReplyingKafkaTemplate<>(
                new DefaultKafkaProducerFactory<>(KAFKA, new StringSerializer(), new StringSerializer()),
                new KafkaMessageListenerContainer<>(
                        new DefaultKafkaConsumerFactory<>(KAFKA, new StringDeserializer(), new StringDeserializer()),
                        replies));
        template.setSharedReplyTopic(true);
        // The reply comes when the job ends, and Spring's default is 5 seconds.
        template.setDefaultReplyTimeout(Duration.ofMinutes(30));
        return template;
    }

    static JsonNode run(ReplyingKafkaTemplate<String, String, String> bobbin, Object request) throws Exception {
        // A reply that came before the consumer had its partitions would be missed.
        if (!bobbin.waitForAssignment(Duration.ofMinutes(1))) {
            throw new IllegalStateException(REPLY_TOPIC + " cannot be read at " + BROKERS);
        }
        var record = new ProducerRecord<String, String>("bobbin.requests", JSON.writeValueAsString(request));
        return JSON.readTree(bobbin.sendAndReceive(record).get().value());
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        if (args.length != 2) {
            System.err.println("Usage: SpringWordCount INPUT OUTPUT");
            System.exit(2);
        }
        java.util.logging.Logger.getLogger("").setLevel(java.util.logging.Level.WARNING);
        String id = "spring-" + UUID.randomUUID();
        JsonNode result;
        try (var spring = new AnnotationConfigApplicationContext(SpringWordCount.class)) {
            result = run(spring.getBean(ReplyingKafkaTemplate.class), Map.of(
                    "type", "wordcount", "requestId", id, "inputPaths", List.of(args[0]), "outputPath", args[1], "top", 3));
        }
        System.out.println(result);
        System.exit(result.get("status").asText().equals("SUCCEEDED") ? 0 : 1);
    }
}
