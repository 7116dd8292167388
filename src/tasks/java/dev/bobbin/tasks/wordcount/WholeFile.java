package dev.bobbin.tasks.wordcount;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Writes a file that appears whole or not at all. Every attempt of a task writes the same content, so the first to
 * finish can win. Hadoop's own protocol sleeps for a second whenever the master has not yet allowed a commit.
 */
final class WholeFile {
    private static final String DRAFT = "_draft-";

    interface Writer {
        void writeTo(DataOutputStream out) throws IOException;
    }

    private WholeFile() {}

    static void write(FileSystem fs, Path path, TaskAttemptContext task, Writer writer) throws IOException {
        Path draft = new Path(path.getParent(), DRAFT + task.getTaskAttemptID());
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(fs.create(draft, true)))) {
            writer.writeTo(out);
        }
        try {
            if (!fs.rename(draft, path)) {
                throw new IOException("Could not rename " + draft + " to " + path);
            }
        } catch (IOException e) {
            if (!fs.exists(path)) {
                throw e;
            }
            fs.delete(draft, false);
        }
    }

    static void removeDrafts(FileSystem fs, Path folder) throws IOException {
        for (FileStatus draft : fs.listStatus(folder, path -> path.getName().startsWith(DRAFT))) {
            fs.delete(draft.getPath(), false);
        }
    }
}
