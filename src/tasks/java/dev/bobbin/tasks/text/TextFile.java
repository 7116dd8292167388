package dev.bobbin.tasks.text;

import dev.bobbin.tasks.protocol.TaskException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** An input as it was listed. */
public final class TextFile {
    private final int index;
    private final String name;
    private final Path path;
    private final long size;

    /**
     * @param index its place among the job's inputs
     * @param name as the user knows it; the path may be that of a staged copy
     */
    public TextFile(int index, String name, Path path, long size) {
        this.index = index;
        this.name = name;
        this.path = path;
        this.size = size;
    }

    public static TextFile read(DataInput in) throws IOException {
        return new TextFile(
                in.readInt(), Text.readString(in), new Path(URI.create(Text.readString(in))), in.readLong());
    }

    public void write(DataOutput out) throws IOException {
        out.writeInt(index);
        Text.writeString(out, name);
        Text.writeString(out, path.toUri().toString());
        out.writeLong(size);
    }

    public int index() {
        return index;
    }

    public String name() {
        return name;
    }

    public Path path() {
        return path;
    }

    public long size() {
        return size;
    }

    public TaskException unreadable(String problem, @Nullable Throwable cause) {
        return new TaskException("INPUT_UNREADABLE", name + " " + problem, cause);
    }
}
