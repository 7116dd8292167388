package dev.bobbin.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.jobtype.jar.Jars;
import dev.bobbin.model.Json;
import dev.bobbin.service.Jobs;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import dev.bobbin.testing.ftp.ApacheFtp;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A word count, an FTP ingest and a user's jar, sent through Kafka and run on YARN: what every set-up must manage. */
public final class ThreeJobs implements AutoCloseable {
    private static final Duration PATIENCE = Replica.PATIENCE.multipliedBy(2);
    private static final String DELIVERY = "id,amount\n1,20\n";

    private final Installation bobbin;
    private final FileSystem fs;
    private final Path folder = new Path("/three-jobs/" + UUID.randomUUID());
    private final Jobs counts;
    private final ApacheFtp partner;

    /** Adds an FTP server and a folder of jars to the installation's settings, so make it before a replica starts. */
    public ThreeJobs(Installation bobbin, FileSystem fs) throws Exception {
        this.bobbin = bobbin;
        this.fs = fs;
        counts = new Jobs(fs, folder);
        try (OutputStream jar = fs.create(new Path(folder, "apps/app.jar"))) {
            jar.write(Jars.probe());
        }
        partner = new ApacheFtp(ServerFiles.newFolder("partner"), "ftp");
        Files.writeString(partner.root().resolve("orders.csv"), DELIVERY);
        partner.settings().forEach((key, value) -> bobbin.set("bobbin.servers.partner." + key, value));
        bobbin.set("bobbin.jars.allowed", jarFolder());
    }

    String jarFolder() {
        return folder + "/apps";
    }

    public void runAndCheck() throws IOException {
        runAndCheck(request -> {});
    }

    /** Sends all three at once to the running installation. {@code change} may add to each request, say a queue. */
    public void runAndCheck(Consumer<ObjectNode> change) throws IOException {
        String run = "-" + UUID.randomUUID().toString().substring(0, 8);
        Path raw = new Path(folder, "raw" + run);
        ObjectNode ingest = Json.MAPPER
                .createObjectNode()
                .put("type", "ftp-ingest")
                .put("requestId", "ingest" + run)
                .put("server", "partner")
                .put("sourcePath", "/")
                .put("outputPath", raw.toString());
        ObjectNode jar = Jars.request(folder + "/apps/app.jar", "job", folder + "/input.txt", "count")
                .put("requestId", "jar" + run);
        for (ObjectNode request : List.of(counts.onYarn("count" + run), ingest, jar)) {
            change.accept(request);
            bobbin.send(request);
        }

        counts.assertRight(succeededOnYarn("count" + run));
        assertThat(succeededOnYarn("ingest" + run).at("/counters/FILES_COPIED").asInt())
                .isEqualTo(1);
        try (InputStream copy = fs.open(new Path(raw, "orders.csv"))) {
            assertThat(new String(copy.readAllBytes(), UTF_8)).isEqualTo(DELIVERY);
        }
        assertThat(succeededOnYarn("jar" + run).at("/counters/Probe.LINES").asInt())
                .isEqualTo(1);
    }

    private JsonNode succeededOnYarn(String id) {
        JsonNode result = bobbin.results()
                .awaitFirst(message -> message.json().path("requestId").asText().equals(id), PATIENCE)
                .json();
        assertThat(result.path("status").asText()).as("%s", result).isEqualTo("SUCCEEDED");
        assertThat(result.path("applicationIds")).as("%s", result).isNotEmpty();
        return result;
    }

    @Override
    public void close() {
        partner.close();
    }
}
