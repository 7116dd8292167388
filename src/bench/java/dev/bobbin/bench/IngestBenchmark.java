package dev.bobbin.bench;

import com.google.common.io.MoreFiles;
import dev.bobbin.testing.Installation;
import dev.bobbin.testing.ServerFiles;
import dev.bobbin.testing.ftp.OpenSsh;
import dev.bobbin.testing.ftp.TestServer;
import dev.bobbin.testing.ftp.Vsftpd;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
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
        description = "Ingest from vsftpd or OpenSSH into HDFS, beside DistCp and rclone. Every copy is read back.")
final class IngestBenchmark implements Callable<Integer> {
    private interface Copier {
        Duration copyTo(Path copy) throws Exception;
    }

    enum Peer {
        distcp,
        rclone,
        hdfs,
        none
    }

    enum Protocol {
        ftp,
        sftp
    }

    @Mixin
    Stack stack;

    @Option(names = "--protocol", defaultValue = "ftp", description = "ftp (vsftpd) or sftp (OpenSSH). Default: ftp.")
    Protocol protocol;

    @Option(
            names = "--data",
            split = ",",
            defaultValue = "small,large",
            description =
                    "small (2,000 files of 1 to 64 KB), few (400 such files), medium (200 of 1 to 9 MB), twenty (20 of 49 MB),"
                            + " large (4 of 256 MB), single (1 of 977 MB), or a number of 1 KB files. Default: ${DEFAULT-VALUE}.")
    List<String> datasets;

    @Option(names = "--engines", split = ",", defaultValue = "yarn,local", description = "Default: ${DEFAULT-VALUE}.")
    List<String> engines;

    @Option(
            names = "--peers",
            split = ",",
            defaultValue = "distcp,rclone,hdfs",
            description =
                    "DistCp is set beside yarn (FTP only), rclone beside local, and HDFS alone beside both; or none. Default: ${DEFAULT-VALUE}.")
    List<Peer> peers;

    @Option(
            names = "--runs",
            defaultValue = "3",
            description = "Bobbin's and rclone's times are medians of so many. Default: 3.")
    int runs;

    @Option(
            names = "--warm-ups",
            defaultValue = "4",
            description = "How often 2,000 small files are copied before anything is timed. Default: 4.")
    int warmUps;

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

    @Option(
            names = "--feed",
            description =
                    "In place of the peers, time a count with inputFrom, minAge, markers and afterCopy, once each.")
    boolean feed;

    @Option(
            names = "--through",
            split = ",",
            defaultValue = "kafka",
            description = "For --feed, any of ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
    List<Interface> interfaces;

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
    private final Report feedReport = IngestFeeds.newReport();
    private IngestRequests requests;

    @Override
    public Integer call() throws Exception {
        java.nio.file.Path served = ServerFiles.newFolder("served");
        try (Stack closing = stack;
                TestServer near = protocol == Protocol.sftp ? new OpenSsh(served) : new Vsftpd(served, false);
                DelayedLink delayed =
                        new DelayedLink(URI.create(near.settings().get("url")), Duration.ofMillis(delayMillis))) {
            Map<String, String> server = delayMillis > 0 ? near.settingsWith("url", delayed.url()) : near.settings();
            Installation bobbin = stack.installation("-Xmx" + heap).set("bobbin.local.max-input", "1T");
            near.settings().forEach((key, value) -> bobbin.set("bobbin.servers.near." + key, value));
            server.forEach((key, value) -> bobbin.set("bobbin.servers.bench." + key, value));
            copies = toDisk ? new Path("file://" + served.resolve("copies")) : stack.scratch();
            if (toDisk) {
                bobbin.set("bobbin.paths.also-allowed", copies.toString());
            }
            bobbin.set("bobbin.servers.bench.max-connections", 64).start();
            requests = new IngestRequests(
                    bobbin,
                    Interface.kafka,
                    connections == null
                            ? Map.of("server", "bench")
                            : Map.of("server", "bench", "maxConnections", connections));
            tools = new IngestPeers(stack, server);
            // The service and the cluster are long-lived. Whoever went first would pay for compiling their code.
            IngestData warmUp = IngestData.named("small", served.resolve("warm-up"));
            for (int round = 0; round < warmUps; round++) {
                String engine = round == 0 ? engines.get(0) : "local";
                checked(warmUp, copy -> requests.pull(warmUp.folder(), engine, copy, Map.of("server", "near")));
                checked(warmUp, copy -> tools.hdfsAlone(warmUp, copy));
            }
            for (String dataset : datasets) {
                IngestData data = IngestData.named(dataset, served.resolve(dataset));
                for (String engine : engines) {
                    if (feed) {
                        for (Interface way : interfaces) {
                            new IngestFeeds(requests.through(way), copies.getFileSystem(stack.conf()), copies)
                                    .time(data, engine, feedReport);
                        }
                    } else {
                        compare(data, engine);
                    }
                }
            }
        } finally {
            MoreFiles.deleteRecursively(served);
        }
        (feed ? feedReport : report).print();
        return 0;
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
                Duration first = requests.pull(data.folder(), engine, copy, Map.of());
                again.add(requests.pull(data.folder(), engine, copy, Map.of()));
                return first;
            }));
            if (peers.contains(Peer.hdfs)) {
                floor.add(checked(data, copy -> tools.hdfsAlone(data, copy)));
            }
            if (onYarn && run == 0 && protocol == Protocol.ftp && peers.contains(Peer.distcp)) {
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
}
