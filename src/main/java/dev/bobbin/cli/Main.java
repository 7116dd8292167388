package dev.bobbin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.admission.Suggestions;
import dev.bobbin.client.AbandonCommand;
import dev.bobbin.client.ApplyCommand;
import dev.bobbin.client.BackfillCommand;
import dev.bobbin.client.CancelCommand;
import dev.bobbin.client.DeleteTemplateCommand;
import dev.bobbin.client.IngestCommand;
import dev.bobbin.client.JarCommand;
import dev.bobbin.client.ListCommand;
import dev.bobbin.client.LogsCommand;
import dev.bobbin.client.MaintenanceCommand;
import dev.bobbin.client.OutputCommand;
import dev.bobbin.client.PauseCommand;
import dev.bobbin.client.RerunCommand;
import dev.bobbin.client.ResumeCommand;
import dev.bobbin.client.RunCommand;
import dev.bobbin.client.SparkCommand;
import dev.bobbin.client.StatusCommand;
import dev.bobbin.client.SubmitCommand;
import dev.bobbin.client.TemplatesCommand;
import dev.bobbin.client.WordCountCommand;
import dev.bobbin.client.terminal.SafeText;
import dev.bobbin.model.Json;
import dev.bobbin.model.Texts;
import dev.bobbin.threads.Daemons;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The {@code bobbin} command. Quarkus starts only for the subcommands that need the service. */
@QuarkusMain
@CommandLine.Command(
        name = "bobbin",
        description = "A Kafka-driven job gateway for Hadoop.",
        customSynopsis = "bobbin COMMAND [OPTIONS]",
        versionProvider = Main.Version.class,
        commandListHeading = "%nCommands:%n",
        footer = {"", "New here? Try `bobbin demo --keep`. `bobbin COMMAND --help` has the options."})
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            StandaloneCommand.class,
            ServeCommand.class,
            DoctorCommand.class,
            WordCountCommand.class,
            IngestCommand.class,
            JarCommand.class,
            SparkCommand.class,
            SubmitCommand.class,
            StatusCommand.class,
            ListCommand.class,
            LogsCommand.class,
            OutputCommand.class,
            CancelCommand.class,
            AbandonCommand.class,
            RerunCommand.class,
            MaintenanceCommand.class,
            ApplyCommand.class,
            TemplatesCommand.class,
            RunCommand.class,
            BackfillCommand.class,
            PauseCommand.class,
            ResumeCommand.class,
            DeleteTemplateCommand.class,
            CompletionCommand.class);

    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            order = 999,
            description = "Show this help.")
    boolean help;

    @CommandLine.Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    // The client's commands have these two as well, and read them from here when they come first.
    @CommandLine.Option(names = "--url", hidden = true)
    String url = "";

    @CommandLine.Option(names = "--json", hidden = true)
    boolean json;

    public static void main(String... typed) {
        String[] arguments = withHelpAsOption(typed);
        // Jackson takes as long to start as picocli, so it starts on another core.
        Daemons.named("json")
                .newThread(() -> Json.read(new byte[] {'{', '}'}, JsonNode.class))
                .start();
        // No option has these types, and picocli would load a converter for each.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        ClassRecording.finishAtExit();
        CommandLine bobbin = commandLine(arguments)
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setErr(new PrintWriter(System.err, true, UTF_8));
        int exitCode = bobbin.execute(arguments);
        if (exitCode == 0 && bobbin.getSubcommands().values().stream().noneMatch(CommandLine::isUsageHelpRequested)) {
            ClassRecording.commandSucceeded();
        }
        System.exit(exitCode);
    }

    /** {@code bobbin help list} stands for {@code bobbin list --help}, and {@code bobbin} alone for its help. */
    private static String[] withHelpAsOption(String... typed) {
        return typed.length == 0 || typed[0].equals("help")
                ? Stream.concat(Stream.of(typed).skip(1), Stream.of("--help")).toArray(String[]::new)
                : typed;
    }

    /** The parser for these arguments. With none, it knows every subcommand. */
    public static CommandLine commandLine(String... arguments) {
        CommandLine bobbin = new CommandLine(new Main());
        // Given only its class, picocli would skip a subcommand's model transformer, which sets its parser's options.
        commandsFor(arguments).forEach(command -> bobbin.addSubcommand(new CommandLine(command)));
        return bobbin.setExpandAtFiles(false)
                .setParameterExceptionHandler((mistake, unused) -> explain(mistake))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof IOException)) {
                        throw failure;
                    }
                    boolean bare = failure.getClass() == IOException.class;
                    command.getErr().println("bobbin: " + (bare ? failure.getMessage() : failure));
                    return 1;
                });
    }

    /** Only the one that they name, if they do: reading every subcommand's options takes longer than most of them run. */
    private static List<Class<?>> commandsFor(String... arguments) {
        for (Class<?> command : COMMANDS) {
            String name = requireNonNull(command.getAnnotation(CommandLine.Command.class))
                    .name();
            if (arguments.length > 0 && name.equals(arguments[0]) && command != CompletionCommand.class) {
                return List.of(command);
            }
        }
        return COMMANDS;
    }

    private static int explain(CommandLine.ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        String problem = String.valueOf(mistake.getMessage());
        if (mistake instanceof CommandLine.UnmatchedArgumentException unmatched) {
            String word = unmatched.getUnmatched().get(0);
            Collection<String> known = unmatched.isUnknownOption()
                    ? command.getCommandSpec().optionsMap().keySet()
                    : command.getSubcommands().keySet();
            problem = known.isEmpty()
                    ? "Unexpected argument " + Texts.quote(word) + "."
                    : "Unknown " + (unmatched.isUnknownOption() ? "option " : "command ") + Texts.quote(word)
                            + ". Did you mean '" + Suggestions.nearest(word, List.copyOf(known)) + "'?";
        } else {
            problem += ".";
        }
        command.getErr()
                .println(SafeText.line("bobbin: " + problem + " See `"
                        + command.getCommandSpec().qualifiedName() + " --help`."));
        return CommandLine.ExitCode.USAGE;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"bobbin " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
