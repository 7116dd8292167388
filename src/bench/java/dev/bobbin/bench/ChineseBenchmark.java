package dev.bobbin.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.bench.WordCountRuns.Measured;
import dev.bobbin.tasks.protocol.Tokenizer;
import dev.bobbin.tasks.wordcount.DirectCount;
import dev.bobbin.tasks.wordcount.ReferenceCount;
import dev.bobbin.testing.ServerFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "wordcount-chinese", description = "The chinese and unicode tokenizers beside words, on Chinese text.")
final class ChineseBenchmark implements Callable<Integer> {
    @Mixin
    Stack stack;

    @Option(names = "--input", paramLabel = "DIR", description = "A folder of Chinese text on this disk.")
    String folder;

    @Option(names = "--mb", defaultValue = "64", description = "Without --input, the size to generate. Default: 64.")
    long megabytes;

    @Option(
            names = "--treebank",
            paramLabel = "FILE",
            description = "UTF-8 sentences with spaces between their words, to score the counts against.")
    java.nio.file.Path treebank;

    @Option(names = "--engines", split = ",", defaultValue = "yarn,local", description = "Default: ${DEFAULT-VALUE}.")
    List<String> engines;

    @Option(names = "--runs", defaultValue = "3", description = "Each time is the median of so many. Default: 3.")
    int runs;

    @Override
    public Integer call() throws Exception {
        Report report = new Report("tokenizer", "engine", "words", "this tokenizer", "relative speed", "F1", "engines");
        boolean allAgree = true;
        try (Stack closing = stack) {
            Path input = input();
            WordCountRuns bobbin = new WordCountRuns(stack);
            bobbin.warmUp(engines);
            Map<Tokenizer, Long> digests = new HashMap<>();
            for (String engine : engines) {
                Duration words = bobbin.measure(input, engine, "words", runs).time();
                for (Tokenizer tokenizer : List.of(Tokenizer.CHINESE, Tokenizer.UNICODE)) {
                    String name = tokenizer.name().toLowerCase(Locale.ROOT);
                    Measured run = bobbin.measure(input, engine, name, runs);
                    boolean agree = digests.computeIfAbsent(tokenizer, first -> run.digest()) == run.digest();
                    allAgree &= agree;
                    report.add(
                            name,
                            engine,
                            words,
                            run.time(),
                            Report.ratio(words, run.time()),
                            score(tokenizer),
                            agree ? "agree" : "DIFFER");
                }
            }
        }
        report.print();
        return allAgree ? 0 : 1;
    }

    private Path input() throws IOException {
        Path input = new Path(stack.scratch(), "chinese");
        if (folder == null) {
            GeneratedText text = GeneratedText.chinese(UTF_8);
            text.write(stack.fileSystem().create(input), text.linesIn(megabytes << 20));
        } else {
            stack.fileSystem().copyFromLocalFile(new Path(folder), input);
        }
        return input;
    }

    /** Compares the counts of the sentences without their spaces to those of {@code words} on the sentences as they are. */
    private String score(Tokenizer tokenizer) throws IOException {
        if (treebank == null) {
            return "";
        }
        String sentences = Files.readString(treebank);
        Map<String, Long> right = ReferenceCount.words(sentences);
        Map<String, Long> found = DirectCount.of(
                        ServerFiles.newFolder("treebank"),
                        "text",
                        sentences.replace(" ", "").getBytes(UTF_8))
                .tokenizer(tokenizer)
                .run()
                .counts();
        long shared = found.entrySet().stream()
                .mapToLong(word -> Math.min(word.getValue(), right.getOrDefault(word.getKey(), 0L)))
                .sum();
        long both = Stream.concat(right.values().stream(), found.values().stream())
                .mapToLong(Long::longValue)
                .sum();
        return String.format(Locale.ROOT, "%.3f", 2.0 * shared / both);
    }
}
