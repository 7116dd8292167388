package dev.bobbin.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.jobtype.jar.Jars;
import dev.bobbin.model.Json;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.JavaProcess;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import dev.bobbin.testing.ftp.ApacheFtp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code bobbin standalone} in a folder of its own, with {@code input.txt}, {@code apps/probe.jar} and an FTP server. */
final class Workbench implements AutoCloseable {
    private static Workbench shared;

    final Path folder = ServerFiles.newFolder("workbench").toRealPath();

    private final int port = Ports.free();
    private final int kafkaPort = Ports.free();
    private final ApacheFtp partner = new ApacheFtp(Files.createDirectory(folder.resolve("ftp")), "ftp");
    private final List<String> settings;
    private Replica replica;

    /** In a setting, FOLDER stands for the folder. */
    Workbench(String... settings) throws Exception {
        this.settings = new ArrayList<>();
        Stream.of(settings).forEach(setting -> this.settings.add(setting.replace("FOLDER", folder.toString())));
        this.settings.add("bobbin.jars.allowed=file://" + folder.resolve("apps"));
        this.settings.add("bobbin.topics.reply-allowed=replies.*");
        this.settings.add("bobbin.retry-delay=10ms");
        this.settings.add("quarkus.http.port=" + port);
        partner.settings().forEach((name, value) -> this.settings.add("bobbin.servers.partner." + name + "=" + value));
        Files.writeString(folder.resolve("input.txt"), Jobs.TEXT);
        Files.write(Files.createDirectory(folder.resolve("apps")).resolve("probe.jar"), Jars.probe());
        start();
    }

    static synchronized Workbench shared() {
        try {
            shared = shared == null ? new Workbench() : shared;
            return shared;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    void start() {
        JavaProcess process = Replica.command()
                .jvmOptions(JavaProcess.QUICK_START)
                .directory(folder)
                .args("standalone", "--kafka-port", String.valueOf(kafkaPort))
                .args(settings.stream().map(setting -> "-D" + setting).toList())
                .start(folder.resolve("service.log"));
        replica = new Replica(process, port).awaitReady();
    }

    Replica rest() {
        return replica;
    }

    String kafkaAddress() {
        return "127.0.0.1:" + kafkaPort;
    }

    Shell shell() {
        return new Shell(folder, Map.of("BOBBIN_URL", replica.url(), "KAFKA_BOOTSTRAP_SERVERS", kafkaAddress()));
    }

    /** Puts a file on the server {@code partner}, old enough to be copied. */
    void upload(String path, String text) throws IOException {
        Path file = partner.root().resolve(path);
        Files.createDirectories(file.getParent());
        Files.setLastModifiedTime(
                Files.writeString(file, text), FileTime.from(Instant.now().minusSeconds(3_600)));
    }

    static ObjectNode wordCount(String id) {
        ObjectNode request = request("wordcount", id).put("outputPath", "counts");
        request.putArray("inputPaths").add("input.txt");
        return request;
    }

    static ObjectNode ingest(String id, String source) {
        return request("ftp-ingest", id)
                .put("server", "partner")
                .put("sourcePath", source)
                .put("outputPath", "raw/" + id);
    }

    static ObjectNode probe(String id, String... args) {
        ObjectNode request = request("jar", id).put("jar", "apps/probe.jar");
        Stream.of(args).forEach(request.putArray("args")::add);
        return request;
    }

    private static ObjectNode request(String type, String id) {
        return Json.MAPPER.createObjectNode().put("type", type).put("requestId", id);
    }

    @Override
    public void close() {
        replica.close();
        partner.close();
    }
}
