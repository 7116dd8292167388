package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.identity.TaskThreads;
import dev.bobbin.tasks.text.compression.WindowMemory;
import dev.bobbin.tasks.text.read.InputFindings;
import dev.bobbin.tasks.text.read.OpenSection;
import dev.bobbin.tasks.text.read.TextReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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
    private final InputFindings findings;
    private final HeapTurns turns = new HeapTurns();
    private final ExecutorService threads;
    private final int threadCount;

    CountingThreads(CountSpec spec, MapContext<?, ?, ?, ?> task) {
        this.spec = spec;
        this.task = task;
        this.findings = new InputFindings(spec.maxMembers);
        this.split = (SectionSplit) task.getInputSplit();
        this.waiting = new SectionQueue(split, task.getConfiguration());
        int useful = Math.min(split.sections().size(), Runtime.getRuntime().availableProcessors());
        this.threadCount = Math.max(1, Math.min(spec.threads, useful));
        this.threads = Executors.newFixedThreadPool(threadCount, TaskThreads.named("count-" + task.getTaskAttemptID()));
    }

    InputFindings countInto(CountSink destination) throws IOException, InterruptedException {
        CompletionService<Void> finished = new ExecutorCompletionService<>(threads);
        for (int i = 0; i < threadCount; i++) {
            tables.add(new WordTable(new TableMemory(), destination));
        }
        for (WordTable table : tables) {
            finished.submit(() -> {
                countSections(table);
                destination.takeLast(table.takeWords());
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
        for (TextReport text : findings.texts()) {
            task.getCounter(TaskCounter.MAP_INPUT_RECORDS).increment(text.lines());
            task.getCounter(WordCounter.MALFORMED_BYTES).increment(text.malformedBytes());
        }
        return findings;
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
        try (SectionCounter counter = new SectionCounter(spec, table, turns, new WindowMemory(), findings)) {
            for (OpenSection next = waiting.take(); next != null; next = waiting.take()) {
                try (OpenSection open = next) {
                    counter.count(open);
                }
            }
            long skipped = counter.finishTable();
            synchronized (this) {
                task.getCounter(WordCounter.LONG_WORDS_SKIPPED).increment(skipped);
                task.getCounter(WordCounter.MALFORMED_BYTES).increment(0);
            }
        }
    }

    static <T> T resultOf(Future<T> work) throws IOException, InterruptedException {
        try {
            return work.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException ? (IOException) e.getCause() : new IOException(e.getCause());
        }
    }
}
