package dev.bobbin.tasks.ingest.mirror;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Adds to a receipt what has since become of its source. */
public final class RemovalNote {
    public final long copyId;
    /** A {@link dev.bobbin.tasks.protocol.Removal}. */
    public final int removal;

    public final long issued;

    public RemovalNote(long copyId, int removal, long issued) {
        this.copyId = copyId;
        this.removal = removal;
        this.issued = issued;
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(copyId);
        out.writeInt(removal);
        out.writeLong(issued);
    }

    static RemovalNote read(DataInput in) throws IOException {
        return new RemovalNote(in.readLong(), in.readInt(), in.readLong());
    }
}
