package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.text.read.InputFindings;
import dev.bobbin.tasks.text.read.TextReport;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** What the task that wrote one part of the result tells the service. The first part also reports on the inputs. */
public final class PartSummary {
    public final int parts;
    public final List<Map.Entry<String, Long>> topWords = new ArrayList<>();
    public final List<TextReport> files = new ArrayList<>();
    public final List<String> emptyArchives = new ArrayList<>();
    public final List<String> unfinishedMembers = new ArrayList<>();
    public long storedBytes;
    public long totalWords;

    /** How many top words the request asked for. */
    public int top;

    PartSummary(int parts) {
        this.parts = parts;
    }

    public static PartSummary read(AttemptFolder folder, int part) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(folder.read(name(part))));
        PartSummary summary = new PartSummary(in.readInt());
        summary.totalWords = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
            summary.topWords.add(new java.util.AbstractMap.SimpleImmutableEntry<>(in.readUTF(), in.readLong()));
        }
        for (int left = in.readInt(); left > 0; left--) {
            summary.files.add(TextReport.read(in));
        }
        summary.top = in.readInt();
        if (in.available() == 0) {
            // A job that release 0.1.0 started knew no archives.
            summary.storedBytes =
                    summary.files.stream().mapToLong(TextReport::size).sum();
        } else {
            summary.storedBytes = in.readLong();
            Collections.addAll(summary.emptyArchives, WritableUtils.readStringArray(in));
            Collections.addAll(summary.unfinishedMembers, WritableUtils.readStringArray(in));
        }
        return summary;
    }

    void describe(InputFindings findings) {
        files.addAll(findings.texts());
        emptyArchives.addAll(findings.emptyArchives());
        unfinishedMembers.addAll(findings.unfinishedMembers());
        storedBytes = findings.storedBytes();
    }

    void write(TaskAttemptContext task, int part) throws IOException {
        AttemptFolder folder = AttemptFolder.of(task.getConfiguration());
        WholeFile.write(folder.fileSystem(), folder.resolve(name(part)), task, out -> {
            out.writeInt(parts);
            out.writeLong(totalWords);
            out.writeInt(topWords.size());
            for (Map.Entry<String, Long> word : topWords) {
                out.writeUTF(word.getKey());
                out.writeLong(word.getValue());
            }
            out.writeInt(files.size());
            for (TextReport file : files) {
                file.write(out);
            }
            out.writeInt(top);
            out.writeLong(storedBytes);
            WritableUtils.writeStringArray(out, emptyArchives.toArray(new String[0]));
            WritableUtils.writeStringArray(out, unfinishedMembers.toArray(new String[0]));
        });
    }

    private static String name(int part) {
        return "summary-" + part;
    }
}
