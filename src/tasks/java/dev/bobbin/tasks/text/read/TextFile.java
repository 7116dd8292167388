package dev.bobbin.tasks.text.read;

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
    /** The offset of an input that is not packed with others. */
    public static final long WHOLE_FILE = -1;

    static final String UNREADABLE = "INPUT_UNREADABLE";

    private static final int SMALL_BYTES = 128 * 1024;

    private final int index;
    private final String name;
    private final String globbedPath;
    private final Path path;
    private final long offset;
    private final long size;

    /**
     * @param index its place among the job's inputs
     * @param name as the user knows it; the path may be that of a staged copy
     * @param globbedPath what {@code include} and {@code exclude} are matched against
     * @param offset where its bytes start, if the file at the path holds several inputs
     */
    public TextFile(int index, String name, String globbedPath, Path path, long offset, long size) {
        this.offset = offset;
        this.index = index;
        this.name = name;
        this.globbedPath = globbedPath;
        this.path = path;
        this.size = size;
    }

    public static TextFile read(DataInput in) throws IOException {
        return new TextFile(
                in.readInt(),
                Text.readString(in),
                Text.readString(in),
                new Path(URI.create(Text.readString(in))),
                in.readLong(),
                in.readLong());
    }

    public void write(DataOutput out) throws IOException {
        out.writeInt(index);
        Text.writeString(out, name);
        Text.writeString(out, globbedPath);
        Text.writeString(out, path.toUri().toString());
        out.writeLong(offset);
        out.writeLong(size);
    }

    public int index() {
        return index;
    }

    public String name() {
        return name;
    }

    public String globbedPath() {
        return globbedPath;
    }

    /** A member of this archive. It has the archive's index and path, and its size is known only once it is read. */
    TextFile member(String member) {
        return new TextFile(index, name + "!/" + member, globbedPath + "/" + member, path, offset, 0);
    }

    public Path path() {
        return path;
    }

    long offset() {
        return offset;
    }

    public long size() {
        return size;
    }

    /** Whether it is fetched whole when it is opened. */
    public boolean isSmall() {
        return size <= SMALL_BYTES;
    }

    public TaskException unreadable(String problem, @Nullable Throwable cause) {
        return new TaskException(UNREADABLE, name + " " + problem, cause);
    }
}
