package dev.bobbin.standalone;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The embedded broker and its data folder, with the settings that make the service use them. */
public final class Standalone implements AutoCloseable {
    private final DataFolder data;
    private final EmbeddedKafka kafka;

    /** Problems that the user can fix are thrown with a message that says how. */
    public Standalone(Path dataFolder, int kafkaPort, boolean flush) throws IOException {
        data = new DataFolder(dataFolder);
        if (!Loopback.isFree(kafkaPort)) {
            data.close();
            throw new IOException("Port " + kafkaPort
                    + " is not free for the embedded Kafka broker. Choose another with --kafka-port.");
        }
        kafka = new EmbeddedKafka(data.root().resolve("kafka"), kafkaPort, flush);
    }

    public String kafkaAddress() {
        return kafka.address();
    }

    /** Jobs may use the given folders, but never the data folder. */
    public Map<String, String> settings(boolean cluster, List<Path> allowed) {
        Map<String, String> settings = new HashMap<>();
        settings.put("kafka.bootstrap.servers", kafka.address());
        settings.put(
                "bobbin.paths.standalone-folders",
                allowed.stream().map(Standalone::listItem).collect(Collectors.joining(",")));
        settings.put("bobbin.paths.standalone-data", listItem(data.root()));
        settings.put(
                "bobbin.hadoop.properties.\"mapreduce.cluster.local.dir\"",
                literal(data.root().resolve("local").toString()));
        if (!cluster) {
            settings.put("bobbin.hadoop.conf-dir", "");
            settings.put(
                    "bobbin.hadoop.work-dir", literal("file://" + data.root().resolve("work")));
        }
        return settings;
    }

    @Override
    public void close() throws IOException {
        kafka.close();
        data.close();
    }

    private static String listItem(Path folder) {
        return literal("file://" + folder).replace(",", "\\,");
    }

    /** Quarkus would expand a dollar sign. */
    private static String literal(String text) {
        return text.replace("$", "\\$");
    }
}
