package dev.bobbin.bench;

import com.google.common.io.MoreFiles;
import dev.bobbin.bench.WordCountRuns.Measured;
import dev.bobbin.client.Shell;
import dev.bobbin.testing.ServerFiles;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "wordcount-features",
        description = "Each compression, archive and tokenizer through each interface, on a small and a large file.")
final class CountFeaturesBenchmark implements Callable<Integer> {
    private static final int ARCHIVE_MEMBERS = 200;

    @Mixin
    Stack stack;

    @Option(names = "--only", split = ",", description = "Features to time beside plain, as the table names them.")
    List<String> only = List.of();

    @Option(names = "--mb", split = ",", defaultValue = "1,128", description = "Sizes. Default: ${DEFAULT-VALUE}.")
    List<Long> sizes;

    @Option(names = "--prose", description = "Count generated prose in place of a generated log.")
    boolean prose;

    @Option(names = "--engines", split = ",", defaultValue = "local", description = "Default: ${DEFAULT-VALUE}.")
    List<String> engines;

    @Option(names = "--through", split = ",", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Interface> interfaces = List.of(Interface.values());

    @Option(names = "--runs", defaultValue = "3", description = "Each time is the median of so many. Default: 3.")
    int runs;

    private boolean allRight = true;

    @Override
    public Integer call() throws Exception {
        List<String> headings = new ArrayList<>(List.of("feature", "text", "engine"));
        interfaces.forEach(way -> headings.add(way.name()));
        headings.addAll(List.of("its own tool, only unpacking", "output"));
        Report report = new Report(headings.toArray(String[]::new));
        try (Stack closing = stack) {
            WordCountRuns bobbin = new WordCountRuns(stack);
            bobbin.warmUp(engines);
            for (long megabytes : sizes) {
                java.nio.file.Path folder = ServerFiles.newFolder("features");
                try {
                    timeFeatures(megabytes, new Shell(folder, Map.of()), bobbin, report);
                } finally {
                    MoreFiles.deleteRecursively(folder);
                }
            }
        }
        report.print();
        return allRight ? 0 : 1;
    }

    private void timeFeatures(long megabytes, Shell shell, WordCountRuns bobbin, Report report) throws Exception {
        writeText(megabytes << 20, shell);
        Map<String, Long> digests = new HashMap<>();
        CountFeature plain = CountFeature.ALL.get(0);
        for (CountFeature feature : CountFeature.ALL) {
            if (!only.isEmpty() && !only.contains(feature.name()) && !feature.equals(plain)) {
                continue;
            }
            Shell withFile = shell.with("OUT", feature.file());
            run(withFile, feature.packing());
            Object alone = feature.unpacking().isEmpty() ? "" : run(withFile, feature.unpacking() + " >/dev/null");
            Path input = new Path(stack.scratch(), feature.file());
            stack.fileSystem()
                    .copyFromLocalFile(
                            true,
                            new Path(shell.folder().resolve(feature.file()).toUri()),
                            input);
            String reference = (feature.keepsTheWords() ? plain : feature).name();
            for (String engine : engines) {
                List<Object> row = new ArrayList<>(List.of(feature.name(), megabytes + " MB", engine));
                boolean equal = true;
                for (Interface way : interfaces) {
                    Measured count = bobbin.measure(input, engine, feature.fields(), way, runs);
                    equal &= digests.computeIfAbsent(reference, first -> count.digest()) == count.digest();
                    row.add(count.time());
                }
                allRight &= equal;
                row.addAll(List.of(alone, equal ? "equal" : "DIFFERENT"));
                report.add(row.toArray());
            }
        }
    }

    private void writeText(long bytes, Shell shell) throws Exception {
        java.nio.file.Path file = shell.folder().resolve("text");
        if (prose) {
            GeneratedText text = GeneratedText.mixed();
            text.write(Files.newOutputStream(file), text.linesIn(bytes));
        } else {
            new GeneratedLogs().write(Files.newOutputStream(file), bytes);
        }
        run(shell, "mkdir parts; split -n l/" + ARCHIVE_MEMBERS + " text parts/");
    }

    private static Duration run(Shell shell, String command) throws Exception {
        return Report.time(() -> {
            Shell.Run run = shell.start(command);
            run.process().waitFor();
            run.exitsWith(0);
        });
    }
}
