package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.text.read.PlainFiles;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** Tasks write their parts as {@link WholeFile}s, so all that is left to commit is removing failed attempts' drafts. */
public final class PartOutputFormat<K, V> extends NullOutputFormat<K, V> {
    @Override
    public OutputCommitter getOutputCommitter(TaskAttemptContext context) {
        return new OutputCommitter() {
            @Override
            public void commitJob(JobContext job) throws IOException {
                Path output = CountSpec.of(job.getConfiguration()).output;
                WholeFile.removeDrafts(PlainFiles.fileSystemOf(output, job.getConfiguration()), output);
            }

            @Override
            public boolean isCommitJobRepeatable(JobContext job) {
                return true;
            }

            @Override
            public void setupJob(JobContext job) {}

            @Override
            public void setupTask(TaskAttemptContext task) {}

            @Override
            public boolean needsTaskCommit(TaskAttemptContext task) {
                return false;
            }

            @Override
            public void commitTask(TaskAttemptContext task) {}

            @Override
            public void abortTask(TaskAttemptContext task) {}
        };
    }
}
