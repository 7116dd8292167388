package dev.bobbin.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.kafka.KafkaClients;
import dev.bobbin.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.config.ConfigResource;

/** One Bobbin installation with topics of its own: its replicas, and a Kafka client as a team would have. */
public final class Installation implements AutoCloseable {
    private static Installation shared;

    private final String prefix = "b" + UUID.randomUUID().toString().substring(0, 8);
    private final Path folder = newFolder("bobbin");
    private final KafkaBroker broker;
    private final KafkaClients kafka;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Map<String, String> settings = new HashMap<>();
    private final List<Replica> replicas = new ArrayList<>();
    private final Map<String, TopicLog> logs = new HashMap<>();
    private Path app = Replica.THIS_BUILD;
    private List<String> jvmOptions = JavaProcess.QUICK_START;

    /** Jobs may use all of the default file system, and {@link #localFolder()}. */
    public Installation(KafkaBroker broker, Path hadoopConfDir) {
        this.broker = broker;
        kafka = new KafkaClients(Map.of(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, broker.address()));
        producer = kafka.producer(Map.of());
        settings.put("bobbin.topics.prefix", prefix);
        settings.put("bobbin.hadoop.conf-dir", hadoopConfDir.toString());
        settings.put("bobbin.paths.also-allowed", "file://" + localFolder());
    }

    /** On the shared broker and cluster. */
    public static Installation create() {
        return new Installation(KafkaBroker.shared(), HadoopCluster.shared().confDir());
    }

    /** One running replica with default settings, for every test that neither stops it nor needs other settings. */
    public static synchronized Installation shared() {
        if (shared == null) {
            shared = create();
            shared.jvmOptions = Stream.concat(shared.jvmOptions.stream(), ServiceClasses.optionsToRecord().stream())
                    .toList();
            shared.start();
        }
        return shared;
    }

    /** For the replicas started after this. */
    public Installation set(String name, Object value) {
        settings.put(name, value.toString());
        return this;
    }

    /** Overrides a key of Hadoop's configuration. */
    public Installation setInHadoop(String key, Object value) {
        return set("bobbin.hadoop.properties.\"" + key + "\"", value);
    }

    /** Replaces the options that trade peak speed for a quick start. */
    public Installation jvmOptions(String... options) {
        jvmOptions = List.of(options);
        return this;
    }

    /** For the replicas started after this: the folder that holds their {@code quarkus-run.jar}. */
    public Installation build(Path folder) {
        app = folder;
        return this;
    }

    public void alterTopic(String suffix, String key, long value) {
        ConfigEntry setting = new ConfigEntry(key, String.valueOf(value));
        KafkaClients.get(kafka.admin()
                .incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.TOPIC, topic(suffix)),
                        List.of(new AlterConfigOp(setting, AlterConfigOp.OpType.SET))))
                .all());
    }

    /** Starts a replica and waits until it is ready. */
    public Replica start() {
        return launch().awaitReady();
    }

    public Replica launch() {
        int port = Ports.free();
        Replica replica = new Replica(
                command("serve")
                        .args("-Dquarkus.http.port=" + port)
                        .start(folder.resolve("replica-" + replicas.size() + ".log")),
                port);
        replicas.add(replica);
        return replica;
    }

    /** A subcommand with this installation's settings. */
    public JavaProcess.Builder command(String subcommand) {
        JavaProcess.Builder command = Replica.command(app)
                .jvmOptions(jvmOptions)
                .env("KAFKA_BOOTSTRAP_SERVERS", broker.address())
                .args(subcommand);
        settings.forEach((name, value) -> command.args("-D" + name + "=" + value));
        return command;
    }

    /** The replica that was started last. */
    public Replica replica() {
        return replicas.get(replicas.size() - 1);
    }

    /** A folder on the service's disk that jobs may use. */
    public Path localFolder() {
        return folder.resolve("files");
    }

    public KafkaClients kafka() {
        return kafka;
    }

    public String topic(String suffix) {
        return prefix + "." + suffix;
    }

    /** Produces bytes, a string, or anything to be written as JSON. All go to one partition, so they stay in order. */
    public RecordMetadata send(Object request, String... headers) {
        ProducerRecord<byte[], byte[]> record = record(request);
        for (int i = 0; i < headers.length; i += 2) {
            record.headers().add(headers[i], headers[i + 1].getBytes(UTF_8));
        }
        return KafkaClients.get(producer.send(record));
    }

    public ProducerRecord<byte[], byte[]> record(Object request) {
        return new ProducerRecord<>(topic("requests"), 0, null, Replica.bytesOf(request));
    }

    public void sendAs(String tenant, Object request) {
        KafkaClients.get(
                producer.send(new ProducerRecord<>(topic(tenant + ".requests"), 0, null, Replica.bytesOf(request))));
    }

    public KafkaProducer<byte[], byte[]> producer() {
        return producer;
    }

    /** Sends a request that has an id through Kafka, and waits for its result or its rejection. */
    public JsonNode run(Object request) {
        String id = Json.read(Replica.bytesOf(request), JsonNode.class)
                .get("requestId")
                .asText();
        TopicLog results = results();
        send(request);
        return results.awaitFirst(
                        message -> message.json().path("requestId").asText().equals(id), Duration.ofMinutes(10))
                .json();
    }

    public JsonNode awaitResult(String jobId) {
        return results().awaitKey(jobId).json();
    }

    public TopicLog results() {
        return log("results");
    }

    public TopicLog events() {
        return log("events");
    }

    public TopicLog deadLetters() {
        return log("dead-letter");
    }

    public synchronized TopicLog log(String suffix) {
        return logs.computeIfAbsent(suffix, unused -> new TopicLog(kafka, topic(suffix)));
    }

    /** What names this installation in YARN's tags and in the work folder. */
    public String id() {
        return kafka.topicId(topic("ledger"));
    }

    @Override
    public void close() {
        replicas.forEach(Replica::close);
        logs.values().forEach(TopicLog::close);
        producer.close(Duration.ZERO);
        kafka.close();
    }

    static Path newFolder(String name) {
        try {
            return ServerFiles.newFolder(name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
