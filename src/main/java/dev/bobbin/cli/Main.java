package dev.bobbin.cli;

import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.IOException;
import java.util.logging.Level;
import picocli.CommandLine;

/** The {@code bobbin} command. Quarkus starts only for the subcommands that need the service. */
@QuarkusMain
@CommandLine.Command(
        name = "bobbin",
        description = "A Kafka-driven job gateway for Hadoop.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {DemoCommand.class, StandaloneCommand.class, ServeCommand.class, DoctorCommand.class})
public final class Main {
    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String... arguments) {
        // Until Quarkus configures logging it keeps every record, which would slow the broker's start.
        java.util.logging.Logger.getLogger("").setLevel(Level.SEVERE);
        CommandLine commandLine = new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof IOException)) {
                        throw failure;
                    }
                    boolean bare = failure.getClass() == IOException.class;
                    command.getErr().println("bobbin: " + (bare ? failure.getMessage() : failure));
                    return 1;
                });
        System.exit(commandLine.execute(arguments));
    }
}
