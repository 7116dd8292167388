package dev.bobbin.tasks.protocol;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** One entry of a source tree, and what has become of it so far. */
public final class IngestFile {
    /** The {@link #copySize} of a file whose name is free in the output. */
    public static final long NO_COPY = -1;

    /** What became of an entry. */
    public enum Outcome {
        PENDING,
        COPIED,
        /** An earlier job copied this version. */
        SKIPPED,
        /** Too young or still changing: left for the next run. */
        DEFERRED,
        /** A link or a special file. */
        IGNORED,
        FAILED
    }

    /** Why an entry fails its job. A copied file has a fault when its source could not be deleted or moved. */
    public enum Fault {
        NONE,
        PASSING,
        PERMANENT,
        OUTPUT_EXISTS
    }

    private static final int MAX_NOTE = 1_000;

    private final String name;
    private final long size;
    private final long time;
    private Outcome outcome = Outcome.PENDING;
    private Fault fault = Fault.NONE;
    private String note = "";
    private String checksum = "";
    private long copySize = NO_COPY;
    private long copyTime;

    public IngestFile(String name, long size, long time) {
        this.name = name;
        this.size = size;
        this.time = time;
    }

    /** The path below the source folder, as the server spells it. */
    public String name() {
        return name;
    }

    public long size() {
        return size;
    }

    /** The source's time. */
    public long time() {
        return time;
    }

    public Outcome outcome() {
        return outcome;
    }

    public Fault fault() {
        return fault;
    }

    /** What people should know about the outcome, or empty. */
    public String note() {
        return note;
    }

    /** Such as {@code crc32:cbf43926}, or empty. */
    public String checksum() {
        return checksum;
    }

    /** The size of what was last seen under this file's name in the output. */
    public long copySize() {
        return copySize;
    }

    public long copyTime() {
        return copyTime;
    }

    public boolean isInOutput() {
        return outcome == Outcome.COPIED || outcome == Outcome.SKIPPED;
    }

    public IngestFile as(Outcome next) {
        return as(next, Fault.NONE, "");
    }

    public IngestFile as(Outcome next, Fault cause, String why) {
        IngestFile changed = copy();
        changed.outcome = next;
        changed.fault = cause;
        changed.note = why.substring(0, Math.min(why.length(), MAX_NOTE));
        return changed;
    }

    public IngestFile failed(Fault cause, String why) {
        return as(Outcome.FAILED, cause, why);
    }

    public IngestFile deferred(String why) {
        return as(Outcome.DEFERRED, Fault.NONE, why);
    }

    public IngestFile withChecksum(String value) {
        IngestFile changed = copy();
        changed.checksum = value;
        return changed;
    }

    public IngestFile withCopy(long seenSize, long seenTime) {
        IngestFile changed = copy();
        changed.copySize = seenSize;
        changed.copyTime = seenTime;
        return changed;
    }

    private IngestFile copy() {
        IngestFile copy = new IngestFile(name, size, time);
        copy.outcome = outcome;
        copy.fault = fault;
        copy.note = note;
        copy.checksum = checksum;
        copy.copySize = copySize;
        copy.copyTime = copyTime;
        return copy;
    }

    public void write(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeLong(size);
        out.writeLong(time);
        out.writeUTF(outcome.name());
        out.writeUTF(fault.name());
        out.writeUTF(note);
        out.writeUTF(checksum);
        out.writeLong(copySize);
        out.writeLong(copyTime);
    }

    public static IngestFile read(DataInput in) throws IOException {
        IngestFile file = new IngestFile(in.readUTF(), in.readLong(), in.readLong());
        file.outcome = Outcome.valueOf(in.readUTF());
        file.fault = Fault.valueOf(in.readUTF());
        file.note = in.readUTF();
        file.checksum = in.readUTF();
        file.copySize = in.readLong();
        file.copyTime = in.readLong();
        return file;
    }
}
