package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.text.read.Section;
import dev.bobbin.tasks.text.read.TextFile;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.InputSplit;

/** The sections that one map task reads. */
public final class SectionSplit extends InputSplit implements Writable {
    private final List<Section> sections = new ArrayList<>();
    private final AtomicLong bytesRead = new AtomicLong();
    private String[] hosts = {};

    public SectionSplit() {}

    public SectionSplit(List<Section> sections, List<String> hosts) {
        this.sections.addAll(sections);
        this.hosts = hosts.toArray(new String[0]);
    }

    public List<Section> sections() {
        return Collections.unmodifiableList(sections);
    }

    /** Hadoop asks the record reader for a task's progress, and the split is all that it shares with the mapper. */
    AtomicLong bytesRead() {
        return bytesRead;
    }

    @Override
    public long getLength() {
        return sections.stream().mapToLong(Section::length).sum();
    }

    @Override
    public String[] getLocations() {
        return hosts.clone();
    }

    @Override
    public void write(DataOutput out) throws IOException {
        WritableUtils.writeStringArray(out, hosts);
        out.writeInt(sections.size());
        for (Section section : sections) {
            section.file().write(out);
            out.writeLong(section.start());
            out.writeLong(section.end());
        }
    }

    @Override
    public void readFields(DataInput in) throws IOException {
        hosts = WritableUtils.readStringArray(in);
        sections.clear();
        for (int left = in.readInt(); left > 0; left--) {
            sections.add(new Section(TextFile.read(in), in.readLong(), in.readLong()));
        }
    }

    @Override
    public String toString() {
        return sections.size() + " sections, " + getLength() + " bytes";
    }
}
