package dev.bobbin.tasks.attempt;

import java.io.DataInput;
import java.io.DataOutput;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Starts tasks that have nothing to read. A task's only value is a gauge, through which it tells Hadoop its progress. */
public final class BlankInputFormat extends InputFormat<NullWritable, FloatWritable> {
    /** How many; one by default. */
    public static final String TASKS = "bobbin.tasks";

    @Override
    public List<InputSplit> getSplits(JobContext job) {
        return Stream.<InputSplit>generate(Split::new)
                .limit(job.getConfiguration().getInt(TASKS, 1))
                .collect(Collectors.toList());
    }

    @Override
    public RecordReader<NullWritable, FloatWritable> createRecordReader(InputSplit split, TaskAttemptContext task) {
        FloatWritable done = new FloatWritable();
        return new NoRecords<>(done, done::get);
    }

    /** Empty: a task finds its work by its own number. */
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
}
