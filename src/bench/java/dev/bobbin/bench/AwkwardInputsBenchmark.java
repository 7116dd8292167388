package dev.bobbin.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.bench.WordCountRuns.Measured;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "wordcount-inputs", description = "Word count on awkward inputs, each beside plain UTF-8.")
final class AwkwardInputsBenchmark implements Callable<Integer> {
    private static final int FILES = 8;
    private static final int SMALL_FILES = 5_000;
    private static final int LINES_IN_SMALL_FILE = 128;
    private static final int READERS = 12;
    private static final int DISTINCT_WORDS = 20_000_000;

    enum Input {
        gb18030,
        small,
        distinct
    }

    @Mixin
    Stack stack;

    @Option(names = "--only", split = ",", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Input> inputs = List.of(Input.values());

    @Option(names = "--mb", defaultValue = "512", description = "The size of the text for gb18030. Default: 512.")
    long megabytes;

    @Option(names = "--engines", split = ",", defaultValue = "yarn,local", description = "Default: ${DEFAULT-VALUE}.")
    List<String> engines;

    @Option(names = "--runs", defaultValue = "3", description = "Each time is the median of so many. Default: 3.")
    int runs;

    private final Report report =
            new Report("input", "engine", "plain UTF-8", "this input", "relative speed", "output");
    private boolean allRight = true;

    @Override
    public Integer call() throws Exception {
        try (Stack closing = stack) {
            WordCountRuns bobbin = new WordCountRuns(stack);
            bobbin.warmUp(engines);
            for (Input input : inputs) {
                compare(input, bobbin);
            }
        }
        report.print();
        return allRight ? 0 : 1;
    }

    private void compare(Input input, WordCountRuns bobbin) throws Exception {
        Path plain = new Path(stack.scratch(), input + "-plain");
        Path awkward = new Path(stack.scratch(), input.toString());
        Long expected = null;
        String name =
                switch (input) {
                    case gb18030 -> {
                        long lines = GeneratedText.chinese(UTF_8).linesIn(megabytes << 20) / FILES;
                        write(GeneratedText.chinese(UTF_8), plain, FILES, lines);
                        write(GeneratedText.chinese(Charset.forName("GB18030")), awkward, FILES, lines);
                        yield "GB18030 (%d MB as UTF-8)".formatted(megabytes);
                    }
                    case small -> {
                        write(GeneratedText.mixed(), plain, FILES, SMALL_FILES * LINES_IN_SMALL_FILE / FILES);
                        write(GeneratedText.mixed(), awkward, SMALL_FILES, LINES_IN_SMALL_FILE);
                        yield "5,000 files of 8 KB";
                    }
                    case distinct -> {
                        expected = writeDistinct(awkward);
                        GeneratedText text = GeneratedText.mixed();
                        write(
                                text,
                                plain,
                                FILES,
                                text.linesIn(stack.fileSystem()
                                                .getContentSummary(awkward)
                                                .getLength())
                                        / FILES);
                        yield "20 million distinct words";
                    }
                };
        for (String engine : engines) {
            Measured easy = bobbin.measure(plain, engine, "words", runs);
            Measured hard = bobbin.measure(awkward, engine, "words", runs);
            boolean right = hard.digest() == requireNonNullElse(expected, easy.digest());
            allRight &= right;
            report.add(
                    name,
                    engine,
                    easy.time(),
                    hard.time(),
                    Report.ratio(easy.time(), hard.time()),
                    right ? "right" : "WRONG");
        }
        if (input == Input.small) {
            report.add(name, "none: only reading them", "", timeOfReading(awkward), "", "");
        }
        stack.fileSystem().delete(plain, true);
        stack.fileSystem().delete(awkward, true);
    }

    /** The floor: a warm client of Hadoop lists the files and reads them on many threads. */
    private Duration timeOfReading(Path folder) throws Exception {
        FileSystem fs = stack.fileSystem();
        ExecutorService readers = Executors.newFixedThreadPool(READERS);
        List<Duration> times = new ArrayList<>();
        for (int run = 0; run <= runs; run++) {
            times.add(Report.time(() -> {
                List<Future<?>> reads = new ArrayList<>();
                for (FileStatus file : fs.listStatus(folder)) {
                    reads.add(readers.submit(() -> {
                        try (InputStream in = fs.open(file.getPath())) {
                            return in.readAllBytes().length;
                        }
                    }));
                }
                for (Future<?> read : reads) {
                    read.get();
                }
            }));
        }
        readers.shutdown();
        return Report.median(times.subList(1, times.size()));
    }

    private void write(GeneratedText text, Path folder, int files, long lines) throws IOException {
        FileSystem fs = stack.fileSystem();
        for (int file = 0; file < files; file++) {
            text.write(fs.create(new Path(folder, file + ".txt")), lines);
        }
    }

    /** Returns the digest of the right output. */
    private long writeDistinct(Path folder) throws IOException {
        long digest = 0;
        try (Writer out = new BufferedWriter(
                new OutputStreamWriter(stack.fileSystem().create(new Path(folder, "words.txt")), UTF_8))) {
            for (long index = 0; index < DISTINCT_WORDS; index++) {
                // Multiplying by an odd number shuffles the 48-bit numbers, and repeats none.
                String word = Long.toString(index * 0x5DEECE66DL & (1L << 48) - 1, 36);
                out.write(word + (index % 10 == 9 ? "\n" : " "));
                digest += WordCountRuns.digestOf(word + "\t1");
            }
        }
        return digest;
    }
}
