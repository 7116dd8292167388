package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.attempt.TaskFailure;
import dev.bobbin.tasks.text.read.InputFindings;
import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Reducer;

/** Adds up what the maps sent through the {@link Shuffle}, and writes one part of the result. */
public final class CountReducer extends Reducer<IntWritable, BytesWritable, NullWritable, NullWritable> {
    @Override
    public void run(Context task) throws IOException, InterruptedException {
        try (WordSorter sorter = new WordSorter(task::progress);
                WordTable table = new WordTable(new TableMemory(), sorter)) {
            CountSpec spec = CountSpec.of(task.getConfiguration());
            InputFindings findings = new InputFindings(spec.maxMembers);
            while (task.nextKey()) {
                if (task.getCurrentKey().get() == Shuffle.REPORTS) {
                    addReports(task.getValues(), findings);
                    findings.failIfUnreadable();
                } else {
                    addWords(task.getValues().iterator(), table);
                }
            }
            sorter.takeLast(table.takeWords());
            new PartWriter(spec, task).write(sorter.sorted(), findings);
        } catch (IOException | RuntimeException | Error e) {
            TaskFailure.record(task, e);
            throw e;
        }
    }

    private static void addReports(Iterable<BytesWritable> values, InputFindings findings) throws IOException {
        DataInputBuffer in = new DataInputBuffer();
        for (BytesWritable value : values) {
            in.reset(value.getBytes(), value.getLength());
            findings.addFrom(in);
        }
    }

    private static void addWords(Iterator<BytesWritable> batches, WordTable table) throws IOException {
        WordCursor words = new WordBatch.Reader() {
            @Override
            int nextBatch() {
                if (!batches.hasNext()) {
                    return 0;
                }
                BytesWritable batch = batches.next();
                System.arraycopy(batch.getBytes(), 0, room(batch.getLength()), 0, batch.getLength());
                return batch.getLength();
            }
        };
        WordQueue queue = new WordQueue(table);
        while (words.next()) {
            queue.add(words.bytes, words.start, words.length, words.count);
        }
        queue.flush();
    }
}
