package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.text.read.InputFindings;
import dev.bobbin.tasks.text.read.PlainFiles;
import dev.bobbin.tasks.text.words.Spelling;
import java.io.IOException;
import java.io.OutputStream;
import java.text.Normalizer;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Writes one part of the result, and its summary. Stop words go here, where each word is seen only once. */
final class PartWriter {
    private static final int LONGEST_COUNT = 21;

    private final CountSpec spec;
    private final TaskAttemptContext task;
    private final Set<Text> stopWords = new HashSet<>();
    private final Text candidate = new Text();
    private final TopWords top;
    private final byte[] buffer = new byte[64 * 1024];
    private int buffered;
    private long total;
    private long distinct;

    PartWriter(CountSpec spec, TaskAttemptContext task) {
        this.spec = spec;
        this.task = task;
        this.top = new TopWords(spec.top);
        Spelling spelling = new Spelling(spec.tokenizer, spec.lowercase);
        for (String given : spec.stopWords) {
            String word = spelling.of(given);
            // The whitespace tokenizer keeps both ways of typing an accent, and the two look alike.
            Stream.of(
                            word,
                            Normalizer.normalize(word, Normalizer.Form.NFC),
                            Normalizer.normalize(word, Normalizer.Form.NFD))
                    .forEach(form -> stopWords.add(new Text(form)));
        }
    }

    void write(WordCursor sorted, InputFindings findings) throws IOException {
        int part = task.getTaskAttemptID().getTaskID().getId();
        Path path = new Path(spec.output, String.format(Locale.ROOT, "part-r-%05d", part));
        WholeFile.write(PlainFiles.fileSystemOf(path, task.getConfiguration()), path, task, out -> {
            while (sorted.next()) {
                add(sorted, out);
            }
            flush(out);
        });
        PartSummary summary = new PartSummary(Math.max(1, task.getNumReduceTasks()));
        summary.totalWords = total;
        summary.top = spec.top;
        summary.topWords.addAll(top.words());
        summary.describe(findings);
        summary.write(task, part);
        task.getCounter(WordCounter.TOTAL_WORDS).increment(total);
        task.getCounter(WordCounter.DISTINCT_WORDS).increment(distinct);
    }

    private void add(WordCursor word, OutputStream out) throws IOException {
        if (!stopWords.isEmpty()) {
            candidate.set(word.bytes, word.start, word.length);
            if (stopWords.contains(candidate)) {
                return;
            }
        }
        total += word.count;
        if (word.count >= spec.minCount) {
            distinct++;
            top.offer(word);
            writeLine(word, out);
        }
    }

    private void writeLine(WordCursor word, OutputStream out) throws IOException {
        if (buffered + word.length + LONGEST_COUNT > buffer.length) {
            flush(out);
            out.write(word.bytes, word.start, word.length);
        } else {
            System.arraycopy(word.bytes, word.start, buffer, buffered, word.length);
            buffered += word.length;
        }
        buffer[buffered++] = '\t';
        for (long rest = word.count; rest > 0; rest /= 10) {
            buffered++;
        }
        int at = buffered;
        for (long rest = word.count; rest > 0; rest /= 10) {
            buffer[--at] = (byte) ('0' + rest % 10);
        }
        buffer[buffered++] = '\n';
    }

    private void flush(OutputStream out) throws IOException {
        out.write(buffer, 0, buffered);
        buffered = 0;
    }
}
