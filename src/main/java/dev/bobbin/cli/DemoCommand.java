package dev.bobbin.cli;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.bobbin.client.terminal.ProgressLine;
import dev.bobbin.standalone.Loopback;
import dev.bobbin.standalone.Standalone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "demo",
        description = "Start everything in a temp folder and send a word count through Kafka.")
final class DemoCommand implements Callable<Integer> {
    @Parameters(paramLabel = "PATH", description = "Files or folders to count (default: a sample in five encodings).")
    List<Path> paths = new ArrayList<>();

    @Option(names = "--keep", description = "Stay up afterwards, with the console, until Ctrl-C.")
    boolean keep;

    @SuppressWarnings("NullAway.Init")
    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() throws Exception {
        List<Path> inputs = new ArrayList<>();
        for (Path path : paths) {
            if (!Files.exists(path)) {
                System.err.println(
                        "bobbin: " + path + " does not exist. Name files or folders, or nothing for the sample.");
                return CommandLine.ExitCode.USAGE;
            }
            inputs.add(path.toRealPath());
        }
        return Service.finishingBeforeExit(() -> {
            Path folder = Files.createTempDirectory("bobbin-demo").toRealPath();
            try {
                return run(folder, inputs.isEmpty() ? List.of(DemoSample.writeTo(folder.resolve("sample"))) : inputs);
            } finally {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        });
    }

    private int run(Path folder, List<Path> inputs) throws IOException, InterruptedException {
        ProgressLine progress = ProgressLine.on(spec.commandLine().getErr());
        System.out.println("Starting Kafka and Bobbin...");
        try (Standalone standalone = new Standalone(folder.resolve("data"), Loopback.freePort(), false)) {
            String port = String.valueOf(Loopback.freePort());
            Map<String, String> settings = new HashMap<>(standalone.settings(
                    false, Stream.concat(Stream.of(folder), inputs.stream()).toList()));
            settings.putAll(Map.of(
                    "quarkus.http.host",
                    Loopback.HOST,
                    "quarkus.http.port",
                    port,
                    "quarkus.log.console.level",
                    "ERROR",
                    "bobbin.topics.prefix",
                    DemoClient.TOPIC_PREFIX));
            return Service.run(Service.Purpose.WITHOUT_CLUSTER, settings, () -> {
                boolean succeeded = new DemoClient(
                                standalone.kafkaAddress(), spec.commandLine().getOut(), progress)
                        .countWords(inputs, folder.resolve("output"));
                if (keep) {
                    System.out.printf("%nStill running; Ctrl-C stops it and deletes %s%n", folder);
                    System.out.printf(
                            "  Console:  %1$s/%n  Client:   export BOBBIN_URL=%1$s%n  Kafka:    %2$s%n",
                            "http://" + Loopback.HOST + ":" + port, standalone.kafkaAddress());
                    Service.untilStopped();
                }
                return succeeded ? 0 : 1;
            });
        }
    }
}
