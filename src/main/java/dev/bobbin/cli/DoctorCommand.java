package dev.bobbin.cli;

import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "doctor",
        description = "Run the checks that `serve` starts with, and print each with its remedy.")
final class DoctorCommand implements Callable<Integer> {
    private static final Map<String, String> NO_SERVICE = Map.of(
            "quarkus.http.host-enabled", "false",
            "quarkus.log.console.level", "ERROR");

    @CommandLine.Mixin
    SettingsOption settings = new SettingsOption();

    @Override
    public Integer call() {
        return Service.run(Service.Purpose.CHECKS_ONLY, settings.over(NO_SERVICE), () -> 0);
    }
}
