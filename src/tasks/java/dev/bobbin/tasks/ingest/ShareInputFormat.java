package dev.bobbin.tasks.ingest;

import java.io.DataInput;
import java.io.DataOutput;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Starts one task for each {@link Share}. A task's only value is a gauge, through which it tells Hadoop its progress. */
public final class ShareInputFormat extends InputFormat<NullWritable, FloatWritable> {
    public static final String SHARES = "bobbin.ingest.shares";

    @Override
    public List<InputSplit> getSplits(JobContext job) {
        return IntStream.range(0, job.getConfiguration().getInt(SHARES, 0))
                .mapToObj(task -> new Split())
                .collect(Collectors.toList());
    }

    @Override
    public RecordReader<NullWritable, FloatWritable> createRecordReader(InputSplit split, TaskAttemptContext task) {
        return new Gauge();
    }

    /** Empty: a task finds its share by its own number. */
    public static final class Split extends InputSplit implements Writable {
        @Override
        public long getLength() {
            return 0;
        }

        @Override
        public String[] getLocations() {
            return new String[0];
        }

        @Override
        public void write(DataOutput out) {}

        @Override
        public void readFields(DataInput in) {}
    }

    private static final class Gauge extends RecordReader<NullWritable, FloatWritable> {
        private final FloatWritable done = new FloatWritable();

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
        public FloatWritable getCurrentValue() {
            return done;
        }

        @Override
        public float getProgress() {
            return done.get();
        }

        @Override
        public void close() {}
    }
}
