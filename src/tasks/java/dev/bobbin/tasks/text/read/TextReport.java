package dev.bobbin.tasks.text.read;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.io.Text;

/** What reading found out about a file, or about a section of one. */
public final class TextReport {
    private final int index;
    private final String name;
    private long listedSize;
    private final Set<String> charsets = new TreeSet<>();
    private long size;
    private long lines;
    private long malformedBytes;

    public TextReport(TextFile file) {
        this(file.index(), file.name(), file.size());
    }

    private TextReport(int index, String name, long listedSize) {
        this.index = index;
        this.name = name;
        this.listedSize = listedSize;
        this.size = listedSize;
    }

    public static TextReport read(DataInput in) throws IOException {
        TextReport report = new TextReport(in.readInt(), Text.readString(in), in.readLong());
        report.size = in.readLong();
        report.lines = in.readLong();
        report.malformedBytes = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
            report.charsets.add(in.readUTF());
        }
        return report;
    }

    public void write(DataOutput out) throws IOException {
        out.writeInt(index);
        Text.writeString(out, name);
        out.writeLong(listedSize);
        out.writeLong(size);
        out.writeLong(lines);
        out.writeLong(malformedBytes);
        out.writeInt(charsets.size());
        for (String charset : charsets) {
            out.writeUTF(charset);
        }
    }

    /** Takes in the report on another section of the same file. */
    public TextReport add(TextReport other) {
        charsets.addAll(other.charsets);
        reached(other.size);
        lines += other.lines;
        malformedBytes += other.malformedBytes;
        return this;
    }

    void reached(long position) {
        size = Math.max(size, position);
    }

    /** For a member of an archive, which was not listed. */
    void setSize(long bytes) {
        listedSize = bytes;
        size = bytes;
    }

    void addLines(long count) {
        lines += count;
    }

    public void addMalformed(long bytes) {
        malformedBytes += bytes;
    }

    public void addCharset(String charset) {
        charsets.add(charset);
    }

    public int index() {
        return index;
    }

    public String name() {
        return name;
    }

    public long size() {
        return size;
    }

    public boolean grew() {
        return size > listedSize;
    }

    public long lines() {
        return lines;
    }

    public long malformedBytes() {
        return malformedBytes;
    }

    /** Several are joined by a plus sign. */
    public String charset() {
        return charsets.isEmpty() ? "US-ASCII" : String.join("+", charsets);
    }
}
