package dev.bobbin.cli;

import com.google.common.base.Splitter;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

@CommandLine.Command(
        name = "completion",
        description = "Print the script that completes commands in bash and zsh.",
        footer = {"", "Example:", "  source <(bobbin completion)"})
final class CompletionCommand implements Runnable {
    @SuppressWarnings("NullAway.Init")
    @CommandLine.Spec
    CommandSpec spec;

    @Override
    public void run() {
        CommandLine bobbin = spec.root().commandLine();
        bobbin.getSubcommands().values().forEach(command -> offerChoices(command.getCommandSpec()));
        bobbin.getOut().println(AutoComplete.bash(bobbin.getCommandName(), bobbin));
    }

    /** An option's choices are written once, in its label, as {@code yarn|local}. */
    private static void offerChoices(CommandSpec command) {
        for (OptionSpec option : List.copyOf(command.options())) {
            if (option.paramLabel().contains("|")) {
                command.remove(option);
                command.addOption(option.toBuilder()
                        // The script names a variable after the label.
                        .paramLabel(option.paramLabel().replaceAll("\\W", "_"))
                        .completionCandidates(Splitter.on('|').splitToList(option.paramLabel()))
                        .build());
            }
        }
    }
}
