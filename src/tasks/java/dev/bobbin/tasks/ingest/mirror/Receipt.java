package dev.bobbin.tasks.ingest.mirror;

import dev.bobbin.tasks.protocol.IngestFile;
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
    public final long issued;
    /** False while the copy's time is that of the temporary file, on a store where a rename changes it. */
    public final boolean exact;

    public Receipt(String run, String origin, IngestFile file, long issued, boolean exact) {
        this.run = run;
        this.origin = origin;
        this.file = file;
        this.issued = issued;
        this.exact = exact;
    }

    public boolean describes(long copySize, long copyTime) {
        return copySize == file.size()
                && (copyTime == file.copyTime()
                        || (!exact && copyTime > file.copyTime() && copyTime < issued + GRACE_MILLIS));
    }

    public void write(DataOutput out) throws IOException {
        out.writeUTF(run);
        out.writeUTF(origin);
        file.write(out);
        out.writeLong(issued);
        out.writeBoolean(exact);
    }

    public static Receipt read(DataInput in) throws IOException {
        return new Receipt(in.readUTF(), in.readUTF(), IngestFile.read(in), in.readLong(), in.readBoolean());
    }
}
