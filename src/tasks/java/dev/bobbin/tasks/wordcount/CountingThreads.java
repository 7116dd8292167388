package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.text.read.OpenSection;
import dev.bobbin.tasks.text.read.TextReader;
import dev.bobbin.tasks.text.read.TextReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.TaskCounter;

/** Counts a split's sections on as many threads as its container was granted, each with a table of its own. */
final class CountingThreads implements AutoCloseable {
    private static final long PROGRESS_MILLIS = 100;

    private final CountSpec spec;
    private final MapContext<?, ?, ?, ?> task;
    private final SectionSplit split;
    private final SectionQueue waiting;
    private final List<WordTable> tables = new ArrayList<>();
    private final Map<Integer, TextReport> reports = new TreeMap<>();
    private final HeapTurns turns = new HeapTurns();
    private final ExecutorService threads;
    private final int threadCount;

    CountingThreads(CountSpec spec, MapContext<?, ?, ?, ?> task) {
        this.spec = spec;
        this.task = task;
        this.split = (SectionSplit) task.getInputSplit();
        this.waiting = new SectionQueue(split, task.getConfiguration());
        int useful = Math.min(split.sections().size(), Runtime.getRuntime().availableProcessors());
        this.threadCount = Math.max(1, Math.min(spec.threads, useful));
        this.threads =
                Executors.newFixedThreadPool(threadCount, work -> new Thread(work, "count-" + task.getTaskAttemptID()));
    }

    /** Returns a report for each file, in input order. */
    Collection<TextReport> countInto(CountSink destination) throws IOException, InterruptedException {
        CompletionService<Void> finished = new ExecutorCompletionService<>(threads);
        for (int i = 0; i < threadCount; i++) {
            tables.add(new WordTable(new TableMemory(), destination));
        }
        for (WordTable table : tables) {
            finished.submit(() -> {
                countSections(table);
                destination.takeLast(table.words());
                return null;
            });
        }
        long reported = -1;
        for (int running = threadCount; running > 0; ) {
            Future<Void> done = finished.poll(PROGRESS_MILLIS, TimeUnit.MILLISECONDS);
            if (done != null) {
                resultOf(done);
                running--;
            }
            // Asking for a record is how progress reaches Hadoop. A task that reads nothing must still time out.
            if (split.bytesRead().get() != reported) {
                reported = split.bytesRead().get();
                task.nextKeyValue();
            }
        }
        return reports.values();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        try {
            threads.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            waiting.close();
            tables.forEach(WordTable::close);
            turns.close();
        }
    }

    private void countSections(WordTable table) throws IOException, InterruptedException {
        TextReader reader = new TextReader(spec.charset, spec.preferredCharsets);
        WordRules rules = new WordRules(spec, table);
        WordScanner scanner = new WordScanner(spec, rules, turns);
        for (OpenSection next = waiting.take(); next != null; next = waiting.take()) {
            try (OpenSection open = next) {
                count(open, reader, scanner);
            }
        }
        synchronized (this) {
            task.getCounter(WordCounter.LONG_WORDS_SKIPPED).increment(rules.skipped());
            task.getCounter(WordCounter.MALFORMED_BYTES).increment(0);
        }
    }

    private void count(OpenSection open, TextReader reader, WordScanner scanner) throws IOException {
        turns.startSection();
        try {
            TextReport report = reader.read(open, scanner);
            scanner.finish();
            record(report);
        } catch (WordScanner.WordTooLongException e) {
            throw open.section()
                    .file()
                    .unreadable(
                            "holds a word of more than " + (WordScanner.LONGEST_WORD_BYTES >> 20)
                                    + " MiB. Use the words tokenizer, which skips runs over maxWordLength.",
                            e);
        } finally {
            turns.endSection();
        }
    }

    private synchronized void record(TextReport report) {
        task.getCounter(TaskCounter.MAP_INPUT_RECORDS).increment(report.lines());
        task.getCounter(WordCounter.MALFORMED_BYTES).increment(report.malformedBytes());
        reports.merge(report.index(), report, TextReport::add);
    }

    static <T> T resultOf(Future<T> work) throws IOException, InterruptedException {
        try {
            return work.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException ? (IOException) e.getCause() : new IOException(e.getCause());
        }
    }
}
