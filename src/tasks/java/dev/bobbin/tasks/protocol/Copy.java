package dev.bobbin.tasks.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A file in an ingest's output, as its file system shows it. Writing to it, or replacing it, makes it another copy. */
public final class Copy {
    /** Relative to the output folder. */
    public final String target;

    public final long size;
    public final long time;

    public Copy(String target, long size, long time) {
        this.target = target;
        this.size = size;
        this.time = time;
    }

    /** Stands for the copy in stored records, so the way to work it out must never change. */
    public long id() {
        UUID hash = UUID.nameUUIDFromBytes((size + "/" + time + "/" + target).getBytes(UTF_8));
        return hash.getMostSignificantBits() ^ hash.getLeastSignificantBits();
    }

    public static void write(@Nullable Copy copy, DataOutput out) throws IOException {
        out.writeBoolean(copy != null);
        if (copy != null) {
            out.writeUTF(copy.target);
            out.writeLong(copy.size);
            out.writeLong(copy.time);
        }
    }

    public static @Nullable Copy read(DataInput in) throws IOException {
        return in.readBoolean() ? new Copy(in.readUTF(), in.readLong(), in.readLong()) : null;
    }

    @Override
    @SuppressWarnings("PatternMatchingInstanceof") // Java 8.
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Copy)) {
            return false;
        }
        Copy copy = (Copy) other;
        return size == copy.size && time == copy.time && target.equals(copy.target);
    }

    @Override
    public int hashCode() {
        return Objects.hash(target, size, time);
    }
}
