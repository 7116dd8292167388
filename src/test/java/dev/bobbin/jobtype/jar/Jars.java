package dev.bobbin.jobtype.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.model.Json;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Builds users' jars. */
public final class Jars {
    static final String PROBE = "dev.bobbin.jobtype.jar.app.Probe";

    /** It fails unless its argument is "price". */
    static final String STREAMING_MAPPER = """
            import sys
            for line in sys.stdin:
                print(line.strip(), {"price": 3}[sys.argv[1]], sep="\\t")
            """;

    private Jars() {}

    static byte[] streaming() throws IOException {
        return Files.readAllBytes(ServerFiles.jars("streaming").resolve("hadoop-streaming-3.3.4.jar"));
    }

    /** Streaming needs it, and only a cluster's nodes have it. */
    static byte[] commonsCli() throws IOException {
        return Files.readAllBytes(ServerFiles.jars("streaming").resolve("commons-cli-1.2.jar"));
    }

    public static byte[] probe() throws IOException {
        return probe(UnaryOperator.identity(), "Main-Class: " + PROBE + "\n");
    }

    static byte[] probe(UnaryOperator<byte[]> changeClass, String manifest) throws IOException {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        entries.put("META-INF/MANIFEST.MF", ("Manifest-Version: 1.0\n" + manifest).getBytes(UTF_8));
        for (String suffix : List.of(".class", "$Task.class")) {
            String name = PROBE.replace('.', '/') + suffix;
            try (InputStream in = Jars.class.getResourceAsStream("/" + name)) {
                entries.put(name, changeClass.apply(in.readAllBytes()));
            }
        }
        return zip(entries);
    }

    static byte[] holding(String name, String text) throws IOException {
        return zip(Map.of(name, text.getBytes(UTF_8)));
    }

    public static byte[] zip(Map<String, byte[]> entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue());
            }
        }
        return bytes.toByteArray();
    }

    public static ObjectNode request(String jar, String... args) {
        ObjectNode request = Json.MAPPER.createObjectNode().put("type", "jar").put("jar", jar);
        Stream.of(args).forEach(request.putArray("args")::add);
        return request;
    }

    public static String logs(Replica replica, JsonNode result) {
        return replica.get("/api/jobs/" + result.get("jobId").asText() + "/logs")
                .body();
    }

    public static void assertEnded(JsonNode result, String statusOrCode, String... inMessage) {
        assertThat(
                        result.has("error")
                                ? result.at("/error/code").asText()
                                : result.get("status").asText())
                .as("%s", result)
                .isEqualTo(statusOrCode);
        Stream.of(inMessage)
                .forEach(
                        text -> assertThat(result.at("/error/message").asText()).contains(text));
    }
}
