package dev.bobbin.client;

import com.google.common.base.Splitter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "jar",
        description = "Run your own jar, with arguments as for `yarn jar`.",
        customSynopsis = "bobbin jar [OPTIONS] JAR [MAIN_CLASS] [ARGS...]",
        modelTransformer = JarCommand.OptionsEndAtJar.class,
        footer = {
            "",
            "Example:",
            "  bobbin jar --wait /apps/etl.jar com.acme.Etl -libjars '/apps/lib/*.jar' /raw /clean"
        })
public final class JarCommand extends StartCommand {
    private static final Pattern CLASS_NAME =
            Pattern.compile("\\p{javaJavaIdentifierStart}[\\p{javaJavaIdentifierPart}.]*");
    /** Those of Hadoop's generic options that the driver reads itself. */
    private static final Set<String> DRIVER_OPTIONS = Set.of("D", "conf", "fs", "jt", "tokenCacheFile");

    static final class Fields extends JobFields {
        @Parameters(
                index = "0",
                paramLabel = "JAR",
                description = "Its path, as the service sees it. Bobbin's options go before it.")
        @Nullable
        String jar;

        @Parameters(
                index = "1..*",
                paramLabel = "ARGS",
                description =
                        "The main class, unless the manifest names it; then any -libjars, -files, -archives and -D; then the driver's arguments.")
        List<String> args = new ArrayList<>();

        @Option(names = "--driver-memory", paramLabel = "SIZE", description = "The driver's heap (default: 512M).")
        @Nullable
        String driverMemory;

        @Option(names = "--prefer-own-classes", description = "Let the driver's libraries win over the cluster's.")
        @Nullable
        Boolean preferOwnClasses;

        @Option(names = "--small", description = "Its jobs take seconds: start them quickly, each in one container.")
        @Nullable
        Boolean small;

        @Nullable
        String mainClass;

        final List<String> libJars = new ArrayList<>();
        final List<String> files = new ArrayList<>();
        final List<String> archives = new ArrayList<>();
    }

    static final class OptionsEndAtJar implements CommandLine.IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            command.parser().stopAtPositional(true);
            return command;
        }
    }

    @CommandLine.Mixin
    Fields fields = new Fields();

    @Override
    byte[] request() {
        if (!waiting.wanted && fields.args.contains("--wait")) {
            err().println(
                            "Note: what follows the jar goes to its driver. To wait for the job, put --wait before the jar.");
        }
        Deque<String> rest = new ArrayDeque<>(fields.args);
        if (!rest.isEmpty() && CLASS_NAME.matcher(rest.getFirst()).matches()) {
            fields.mainClass = rest.removeFirst();
        }
        fields.args = takeGenericOptions(rest);
        fields.args.addAll(rest);
        return fields.request("jar");
    }

    /** Moves the lists of files into the request, so that Bobbin ships them, and returns the other generic options. */
    private List<String> takeGenericOptions(Deque<String> rest) {
        Map<String, List<String>> shipped =
                Map.of("libjars", fields.libJars, "files", fields.files, "archives", fields.archives);
        List<String> kept = new ArrayList<>();
        while (rest.size() > 1 && rest.getFirst().startsWith("-")) {
            String option = rest.getFirst().replaceFirst("^--?", "");
            List<String> list = shipped.get(option);
            if (list != null) {
                rest.removeFirst();
                Splitter.on(',').omitEmptyStrings().split(rest.removeFirst()).forEach(list::add);
            } else if (DRIVER_OPTIONS.contains(option)) {
                kept.add(rest.removeFirst());
                kept.add(rest.removeFirst());
            } else if (option.startsWith("D")) {
                kept.add(rest.removeFirst());
            } else {
                break;
            }
        }
        return kept;
    }
}
