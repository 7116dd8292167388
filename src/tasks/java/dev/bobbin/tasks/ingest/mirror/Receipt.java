package dev.bobbin.tasks.ingest.mirror;

import dev.bobbin.tasks.protocol.Copy;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.Removal;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/**
 * Says which job put which version of a source into the output. It is stored before the file gets its name, so it
 * counts only while the output holds a file of that size and time. That makes it true across any crash.
 */
public final class Receipt {
    /** How long after a receipt is issued its file may still appear. */
    public static final long GRACE_MILLIS = TimeUnit.HOURS.toMillis(1);

    public final String run;
    public final String origin;
    public final IngestFile file;
    public final Copy copy;
    public final long issued;
    /** False while the copy's time is that of the temporary file, on a store where a rename changes it. */
    public final boolean exact;
    /** Version 1 of the format recorded neither the removal of a source nor the job that a copy belongs to. */
    public final boolean fromVersionOne;

    public Receipt(String run, String origin, IngestFile file, long issued, boolean exact) {
        this(run, origin, file, issued, exact, false);
    }

    private Receipt(String run, String origin, IngestFile file, long issued, boolean exact, boolean fromVersionOne) {
        this.run = run;
        this.origin = origin;
        this.file = file;
        this.copy = file.copy().orElseThrow(() -> new IllegalArgumentException("a receipt names no copy"));
        this.issued = issued;
        this.exact = exact;
        this.fromVersionOne = fromVersionOne;
    }

    public boolean describes(Copy stored) {
        return stored.size == copy.size
                && stored.target.equals(copy.target)
                && (stored.time == copy.time
                        || (!exact && stored.time > copy.time && stored.time < issued + GRACE_MILLIS));
    }

    /** With the time of the copy that it {@link #describes}. */
    public Receipt about(Copy stored) {
        return new Receipt(run, origin, file.withCopy(stored, file.removal()), issued, exact, fromVersionOne);
    }

    /** Of two that describe one copy, an inexact one may be left from an earlier try that never landed. */
    public static Receipt truer(Receipt one, Receipt other) {
        return (one.exact == other.exact ? other.issued > one.issued : other.exact) ? other : one;
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(run);
        out.writeUTF(origin);
        file.write(out);
        out.writeLong(issued);
        out.writeBoolean(exact);
        out.writeBoolean(fromVersionOne);
    }

    static Receipt read(DataInput in) throws IOException {
        return new Receipt(
                in.readUTF(), in.readUTF(), IngestFile.read(in), in.readLong(), in.readBoolean(), in.readBoolean());
    }

    static Receipt readVersionOne(DataInput in) throws IOException {
        String run = in.readUTF();
        String origin = in.readUTF();
        IngestFile file = IngestFile.readStart(in);
        Copy copy = new Copy(TargetNames.escape(file.name()), in.readLong(), in.readLong());
        IngestFile stored = file.goingTo(copy.target, null, false).withCopy(copy, Removal.NEVER);
        return new Receipt(run, origin, stored, in.readLong(), in.readBoolean(), true);
    }
}
