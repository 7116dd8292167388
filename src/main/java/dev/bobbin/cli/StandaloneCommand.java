package dev.bobbin.cli;

import dev.bobbin.standalone.Standalone;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jboss.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(name = "standalone", description = "Run the service with an embedded Kafka broker, on loopback.")
final class StandaloneCommand implements Callable<Integer> {
    @Option(names = "--data-dir", paramLabel = "DIR", description = "Where state is kept (default: ${DEFAULT-VALUE}).")
    Path dataFolder = Path.of("bobbin-data");

    @Option(names = "--kafka-port", paramLabel = "PORT", description = "The broker's port (default: ${DEFAULT-VALUE}).")
    int kafkaPort = 9092;

    @Option(names = "--cluster", description = "Run jobs on the cluster in HADOOP_CONF_DIR, not on the local runner.")
    boolean usesCluster;

    @CommandLine.Mixin
    SettingsOption settings = new SettingsOption();

    @Override
    public Integer call() throws Exception {
        boolean cluster = usesCluster
                || !settings.given.getOrDefault("bobbin.hadoop.conf-dir", "").isEmpty();
        return Service.finishingBeforeExit(() -> {
            try (Standalone standalone = new Standalone(dataFolder, kafkaPort, true)) {
                return Service.run(
                        cluster ? Service.Purpose.WITH_CLUSTER : Service.Purpose.WITHOUT_CLUSTER,
                        settings.over(
                                standalone.settings(cluster, List.of(Path.of("").toRealPath()))),
                        () -> {
                            Logger.getLogger(StandaloneCommand.class)
                                    .infof("Kafka is on %s.", standalone.kafkaAddress());
                            return Service.untilStopped();
                        });
            }
        });
    }
}
