package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.text.read.InputFindings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

/**
 * Sends words to reducers in batches, keyed by the reducer's number. Hadoop then sorts thousands of records instead of
 * millions, and still delivers each map's output exactly once.
 */
public final class Shuffle implements CountSink {
    /** The key under which reports on files go to the first reducer. */
    static final int REPORTS = -1;

    private static final int BUFFERED_BYTES = 4 << 20;

    private final TaskInputOutputContext<?, ?, IntWritable, BytesWritable> task;

    Shuffle(TaskInputOutputContext<?, ?, IntWritable, BytesWritable> task) {
        this.task = task;
    }

    @Override
    public void take(TableCursor words) throws IOException {
        WordBatch[] batches = new WordBatch[task.getNumReduceTasks()];
        Arrays.setAll(batches, reducer -> new WordBatch());
        int batchBytes = Math.min(64 * 1024, BUFFERED_BYTES / batches.length);
        while (words.next()) {
            long hash = Integer.toUnsignedLong(
                    WritableComparator.hashBytes(words.bytes, words.start, words.length) * 0x9E3779B9);
            int reducer = (int) ((hash * batches.length) >>> 32);
            WordBatch batch = batches[reducer];
            batch.add(words);
            if (batch.size() >= batchBytes) {
                send(reducer, batch.bytes(), batch.size());
                batches[reducer] = new WordBatch();
            }
        }
        for (int reducer = 0; reducer < batches.length; reducer++) {
            if (batches[reducer].size() > 0) {
                send(reducer, batches[reducer].bytes(), batches[reducer].size());
            }
        }
    }

    void send(InputFindings findings) throws IOException {
        DataOutputBuffer out = new DataOutputBuffer();
        findings.write(out);
        send(REPORTS, out.getData(), out.getLength());
    }

    private synchronized void send(int key, byte[] bytes, int size) throws IOException {
        try {
            task.write(new IntWritable(key), new BytesWritable(bytes, size));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw (IOException) new InterruptedIOException().initCause(e);
        }
    }

    public static final class ByKey extends Partitioner<IntWritable, BytesWritable> {
        @Override
        public int getPartition(IntWritable key, BytesWritable batch, int reducers) {
            return Math.max(key.get(), 0);
        }
    }
}
