package dev.bobbin.cli;

import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "serve",
        description = "Run the service against KAFKA_BOOTSTRAP_SERVERS and the cluster in HADOOP_CONF_DIR.")
final class ServeCommand implements Callable<Integer> {
    @CommandLine.Mixin
    SettingsOption settings = new SettingsOption();

    @Override
    public Integer call() {
        return Service.run(Service.Purpose.WITH_CLUSTER, settings.over(Map.of()), Service::untilStopped);
    }
}
