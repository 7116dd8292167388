package dev.bobbin.tasks.wordcount;

import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.attempt.NoRecords;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Hands Hadoop the splits that the service planned. There are no records: the mapper reads its split by itself. */
public final class SectionInputFormat extends InputFormat<NullWritable, NullWritable> {
    private static final String KEY = "bobbin.wordcount.splits";

    public static void setSplits(Configuration conf, List<SectionSplit> splits) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new DeflaterOutputStream(bytes)))) {
            out.writeInt(splits.size());
            for (SectionSplit split : splits) {
                split.write(out);
            }
        }
        conf.set(KEY, Base64.getEncoder().encodeToString(bytes.toByteArray()));
    }

    /** Works once: Hadoop writes job.xml next, and every task would have to parse the list of all files in it. */
    @Override
    public List<InputSplit> getSplits(JobContext job) throws IOException {
        byte[] bytes =
                Base64.getDecoder().decode(requireNonNull(job.getConfiguration().getRaw(KEY), KEY));
        job.getConfiguration().unset(KEY);
        List<InputSplit> splits = new ArrayList<>();
        try (DataInputStream in = new DataInputStream(
                new BufferedInputStream(new InflaterInputStream(new ByteArrayInputStream(bytes))))) {
            for (int left = in.readInt(); left > 0; left--) {
                SectionSplit split = new SectionSplit();
                split.readFields(in);
                splits.add(split);
            }
        }
        return splits;
    }

    @Override
    public RecordReader<NullWritable, NullWritable> createRecordReader(InputSplit split, TaskAttemptContext task) {
        SectionSplit sections = (SectionSplit) split;
        float length = (float) Math.max(1, sections.getLength());
        return new NoRecords<>(
                NullWritable.get(), () -> Math.min(1, sections.bytesRead().floatValue() / length));
    }
}
