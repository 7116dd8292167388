package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.attempt.TaskFailure;
import dev.bobbin.tasks.s3.NodeS3;
import dev.bobbin.tasks.text.read.InputFindings;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Counts a split. In a job without reducers it is the only task, and writes the result itself. */
public final class CountMapper extends Mapper<NullWritable, NullWritable, IntWritable, BytesWritable> {
    @Override
    public void run(Context task) throws IOException, InterruptedException {
        try {
            NodeS3.adapt(task.getConfiguration());
            count(CountSpec.of(task.getConfiguration()), task);
        } catch (IOException | RuntimeException | Error e) {
            TaskFailure.record(task, e);
            throw e;
        }
    }

    private void count(CountSpec spec, Context task) throws IOException, InterruptedException {
        try (WordSorter sorter = new WordSorter(task::progress);
                CountingThreads threads = new CountingThreads(spec, task)) {
            if (task.getNumReduceTasks() == 0) {
                InputFindings findings = threads.countInto(sorter);
                findings.failIfUnreadable();
                new PartWriter(spec, task).write(sorter.sorted(), findings);
            } else {
                Shuffle shuffle = new Shuffle(task);
                shuffle.send(threads.countInto(shuffle));
            }
        }
    }
}
