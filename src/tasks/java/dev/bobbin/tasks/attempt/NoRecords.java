package dev.bobbin.tasks.attempt;

import java.util.function.DoubleSupplier;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** For a mapper that finds its work by itself. Hadoop still asks a reader for the task's progress. */
public final class NoRecords<V> extends RecordReader<NullWritable, V> {
    private final V value;
    private final DoubleSupplier progress;

    public NoRecords(V value, DoubleSupplier progress) {
        this.value = value;
        this.progress = progress;
    }

    @Override
    public void initialize(InputSplit split, TaskAttemptContext task) {}

    @Override
    public boolean nextKeyValue() {
        return false;
    }

    @Override
    public NullWritable getCurrentKey() {
        return NullWritable.get();
    }

    @Override
    public V getCurrentValue() {
        return value;
    }

    @Override
    public float getProgress() {
        return (float) progress.getAsDouble();
    }

    @Override
    public void close() {}
}
