package dev.bobbin.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bobbin.client.Shell;
import dev.bobbin.testing.Ports;
import dev.bobbin.testing.Replica;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "start",
        description =
                "A cold start of the service to ready, and `bobbin status`, without and with the archive of classes.")
final class StartBenchmark implements Callable<Integer> {
    @Mixin
    Stack stack = new Stack();

    @Parameters(
            paramLabel = "SCRIPT",
            description =
                    "The `bobbin` scripts to time, such as a tarball's or an older release's (default: ./bobbin).")
    List<Path> scripts = List.of(Path.of("bobbin"));

    @Option(names = "--rounds", description = "Timed starts of each kind (default: ${DEFAULT-VALUE}).")
    int rounds = 3;

    private final Report report = new Report("script", "command", "first run", "later runs, median");
    private final int port = Ports.free();
    private final String url = "http://127.0.0.1:" + port;

    @Override
    public Integer call() throws Exception {
        try (Stack running = stack) {
            for (Path script : scripts) {
                Path folder = ServerFiles.newFolder("benchmark-start").toAbsolutePath();
                Shell shell = new Shell(
                        folder,
                        Map.of(
                                "SCRIPT", script.toAbsolutePath().toString(),
                                "BOBBIN_CLASS_CACHE", folder.resolve("classes").toString(),
                                "BOBBIN_URL", url,
                                "BOBBIN_TOPICS_PREFIX", "b" + UUID.randomUUID(),
                                "KAFKA_BOOTSTRAP_SERVERS", running.broker().address(),
                                "HADOOP_CONF_DIR", running.confDir().toString()));
                String standalone = "standalone --kafka-port " + Ports.free();
                measure(script, shell, "serve", rounds, () -> timeToReady(shell, "serve"));
                measure(script, shell, "standalone", rounds, () -> timeToReady(shell, standalone));
                try (Shell.Run service = startService(shell, standalone)) {
                    Files.writeString(folder.resolve("input.txt"), "to be or not to be\n");
                    shell.start("\"$SCRIPT\" wordcount input.txt -o out --id counted --wait")
                            .exitsWith(0);
                    awaitArchive(shell);
                    measure(script, shell, "status", 5 * rounds, () -> timeStatus(shell));
                    stop(service);
                }
            }
        }
        report.print();
        return 0;
    }

    /** A command's first run records its classes. The first start also creates the topics. */
    private void measure(Path script, Shell shell, String command, int times, Callable<Duration> run) throws Exception {
        Duration first = run.call();
        awaitArchive(shell);
        List<Duration> later = new ArrayList<>();
        while (later.size() < times) {
            later.add(run.call());
        }
        report.add(
                script, command, first.toMillis() + " ms", Report.median(later).toMillis() + " ms");
    }

    private Duration timeToReady(Shell shell, String command) throws InterruptedException {
        long start = System.nanoTime();
        try (Shell.Run service = startService(shell, command)) {
            Duration time = Duration.ofNanos(System.nanoTime() - start);
            stop(service);
            return time;
        }
    }

    private static Duration timeStatus(Shell shell) throws InterruptedException {
        long start = System.nanoTime();
        Shell.Run status = shell.start("exec \"$SCRIPT\" status counted");
        status.process().waitFor();
        Duration time = Duration.ofNanos(System.nanoTime() - start);
        assertThat(status.exitsWith(0).out()).startsWith("counted SUCCEEDED");
        return time;
    }

    private Shell.Run startService(Shell shell, String command) throws InterruptedException {
        Shell.Run service = shell.start("exec \"$SCRIPT\" " + command + " -Dquarkus.http.port=" + port);
        while (!isReady()) {
            assertThat(service.process().isAlive())
                    .as(() -> service.out() + service.err())
                    .isTrue();
            Thread.sleep(20);
        }
        return service;
    }

    private boolean isReady() {
        try {
            HttpURLConnection http = (HttpURLConnection)
                    URI.create(url + "/q/health/ready").toURL().openConnection();
            return http.getResponseCode() == 200;
        } catch (IOException notListeningYet) {
            return false;
        }
    }

    private static void stop(Shell.Run service) throws InterruptedException {
        service.process().destroy();
        service.process().waitFor();
    }

    private static void awaitArchive(Shell shell) {
        await().atMost(Replica.PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .until(() -> shell.start("find . -name '*.recording'")
                        .exitsWith(0)
                        .out()
                        .isEmpty());
    }
}
