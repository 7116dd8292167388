package dev.bobbin.cli;

import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** Settings given on the command line. */
final class SettingsOption {
    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "Give a setting, such as -Dquarkus.http.port=8081.")
    Map<String, String> given = new HashMap<>();

    /** What the user gives wins over a subcommand's own settings. */
    Map<String, String> over(Map<String, String> defaults) {
        Map<String, String> settings = new HashMap<>(defaults);
        settings.putAll(given);
        return settings;
    }
}
