package dev.bobbin.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.ServerFiles;
import dev.bobbin.testing.ftp.Vsftpd;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "ingest",
        description = "Ingest from vsftpd into HDFS, beside DistCp and rclone. Every copy is read back.")
final class IngestBenchmark implements Callable<Integer> {
    private static final int WARM_UP_ROUNDS = 4;

    private interface Copier {
        Duration copyTo(Path copy) throws Exception;
    }

    enum Peer {
        distcp,
        rclone,
        hdfs,
        none
    }

    @Mixin
    Stack stack;

    @Option(
            names = "--data",
            split = ",",
            defaultValue = "small,large",
            description =
                    "small (2,000 files of 1 to 64 KB), large (4 of 256 MB), or a number of 1 KB files. Default: ${DEFAULT-VALUE}.")
    List<String> datasets;

    @Option(names = "--engines", split = ",", defaultValue = "yarn,local", description = "Default: ${DEFAULT-VALUE}.")
    List<String> engines;

    @Option(
            names = "--peers",
            split = ",",
            defaultValue = "distcp,rclone,hdfs",
            description =
                    "DistCp is set beside yarn, rclone beside local, and HDFS alone beside both; or none. Default: ${DEFAULT-VALUE}.")
    List<Peer> peers;

    @Option(
            names = "--runs",
            defaultValue = "3",
            description = "Bobbin's and rclone's times are medians of so many. Default: 3.")
    int runs;

    @Option(names = "--delay-ms", description = "A round-trip time to add between everyone and the server.")
    int delayMillis;

    @Option(names = "--connections", description = "The request's maxConnections, if not its default.")
    Integer connections;

    @Option(
            names = "--heap",
            defaultValue = "512m",
            description = "The service's heap; running out ends it. Default: ${DEFAULT-VALUE}.")
    String heap;

    @Option(names = "--to-disk", description = "Copy to this machine's disk, to time the local engine without HDFS.")
    boolean toDisk;

    private Path copies;
    private IngestPeers tools;
    private final Report report = new Report(
            "files",
            "engine",
            "peer",
            "peer's time",
            "Bobbin",
            "ratio",
            "HDFS alone",
            "all runs",
            "again, nothing new");
    private Installation bobbin;

    @Override
    public Integer call() throws Exception {
        java.nio.file.Path served = ServerFiles.newFolder("served");
        try (Stack closing = stack;
                Vsftpd vsftpd = new Vsftpd(served, false);
                DelayedFtp delayed = new DelayedFtp(
                        URI.create(vsftpd.settings().get("url")).getPort(), Duration.ofMillis(delayMillis))) {
            Map<String, String> server = vsftpd.settings();
            if (delayMillis > 0) {
                server = vsftpd.settingsWith("url", "ftp://127.0.0.1:" + delayed.port());
            }
            bobbin = stack.installation().jvmOptions("-Xmx" + heap).set("bobbin.local.max-input", "1T");
            server.forEach((key, value) -> bobbin.set("bobbin.servers.bench." + key, value));
            copies = toDisk ? new Path("file://" + served.resolve("copies")) : stack.scratch();
            if (toDisk) {
                bobbin.set("bobbin.paths.also-allowed", copies.toString());
            }
            bobbin.set("bobbin.servers.bench.max-connections", 64).start();
            tools = new IngestPeers(stack, server);
            // The service and the cluster are long-lived. Whoever went first would pay for compiling their code.
            IngestData warmUp = generate("small", served.resolve("warm-up"));
            for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                String engine = round == 0 ? engines.get(0) : "local";
                checked(warmUp, copy -> pull(warmUp, engine, copy));
                checked(warmUp, copy -> tools.hdfsAlone(warmUp, copy));
            }
            for (String dataset : datasets) {
                IngestData data = generate(dataset, served.resolve(dataset));
                for (String engine : engines) {
                    compare(data, engine);
                }
            }
        } finally {
            MoreFiles.deleteRecursively(served);
        }
        report.print();
        return 0;
    }

    private static IngestData generate(String dataset, java.nio.file.Path folder) throws IOException {
        return switch (dataset) {
            case "small" -> IngestData.generate("2,000 of 1 to 64 KB", folder, 2_000, 100, 1 << 10, 64 << 10);
            case "large" -> IngestData.generate("4 of 256 MB", folder, 4, 4, 256 << 20, 256 << 20);
            default ->
                IngestData.generate(dataset + " of 1 KB", folder, Integer.parseInt(dataset), 10_000, 1 << 10, 1 << 10);
        };
    }

    /** The tools take turns. */
    private void compare(IngestData data, String engine) throws Exception {
        boolean onYarn = engine.equals("yarn");
        List<Duration> own = new ArrayList<>();
        List<Duration> again = new ArrayList<>();
        List<Duration> theirs = new ArrayList<>();
        List<Duration> floor = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            own.add(checked(data, copy -> {
                Duration first = pull(data, engine, copy);
                again.add(pull(data, engine, copy));
                return first;
            }));
            if (peers.contains(Peer.hdfs)) {
                floor.add(checked(data, copy -> tools.hdfsAlone(data, copy)));
            }
            if (onYarn && run == 0 && peers.contains(Peer.distcp)) {
                theirs.add(checked(data, copy -> tools.distCp(data, copy)));
            } else if (!onYarn && peers.contains(Peer.rclone)) {
                theirs.add(checked(data, copy -> tools.rclone(data, copy)));
            }
        }
        boolean alone = theirs.isEmpty();
        report.add(
                data.name() + (delayMillis > 0 ? ", " + delayMillis + " ms away" : ""),
                engine,
                alone ? "" : onYarn ? "DistCp" : "rclone",
                alone ? "" : Report.median(theirs),
                Report.median(own),
                alone ? "" : Report.ratio(Report.median(theirs), Report.median(own)),
                floor.isEmpty() ? "" : Report.median(floor),
                own.stream()
                        .map(time -> String.format(Locale.ROOT, "%.1f", time.toMillis() / 1e3))
                        .collect(Collectors.joining(" ")),
                Report.median(again));
    }

    private Duration checked(IngestData data, Copier copier) throws Exception {
        Path copy = new Path(copies, UUID.randomUUID().toString());
        Duration time = copier.copyTo(copy);
        data.checkAndDelete(copy.getFileSystem(stack.conf()), copy);
        return time;
    }

    /** From the request's send to the result's arrival, through Kafka. */
    private Duration pull(IngestData data, String engine, Path copy) throws Exception {
        Map<String, Object> request = new HashMap<>(Map.of(
                "type",
                "ftp-ingest",
                "requestId",
                UUID.randomUUID().toString(),
                "engine",
                engine,
                "server",
                "bench",
                "sourcePath",
                data.folder().toString(),
                "outputPath",
                copy.toString()));
        if (connections != null) {
            request.put("maxConnections", connections);
        }
        return Report.time(() -> {
            JsonNode result = bobbin.run(request);
            assertThat(result.get("status").asText() + " " + result.path("attempt"))
                    .as("%s", result)
                    .isEqualTo("SUCCEEDED 1");
        });
    }
}
