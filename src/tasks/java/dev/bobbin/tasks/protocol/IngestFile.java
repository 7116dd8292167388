package dev.bobbin.tasks.protocol;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One entry of a source tree, and what has become of it so far. */
public final class IngestFile {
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
    private String target = "";
    private @Nullable Copy replaced;
    private boolean setsAside;
    private @Nullable Copy copy;
    private int removal = Removal.NEVER;
    private long watchMillis;
    private boolean behindLink;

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

    /** Where a new copy goes, relative to the output folder. Empty until the output has been surveyed. */
    public String target() {
        return target;
    }

    /** What a new copy takes the place of. */
    public Optional<Copy> replaced() {
        return Optional.ofNullable(replaced);
    }

    /** Whether the replaced copy must be kept elsewhere. */
    public boolean setsAside() {
        return setsAside;
    }

    /** Its copy. While it is pending, this is an earlier one of the same size and time that may have the same bytes. */
    public Optional<Copy> copy() {
        return Optional.ofNullable(copy);
    }

    /** The {@link Removal} of that copy's source. */
    public int removal() {
        return removal;
    }

    /** How long it must stay as it was listed before it is read, where the server's clock cannot show its age. */
    public long watchMillis() {
        return watchMillis;
    }

    /** Whether it was reached through a link to a folder. Such a file is never removed. */
    public boolean isBehindLink() {
        return behindLink;
    }

    public boolean isInOutput() {
        return outcome == Outcome.COPIED || outcome == Outcome.SKIPPED;
    }

    public IngestFile as(Outcome next) {
        return as(next, Fault.NONE, "");
    }

    public IngestFile as(Outcome next, Fault cause, String why) {
        IngestFile changed = duplicate();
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
        IngestFile changed = duplicate();
        changed.checksum = value;
        return changed;
    }

    public IngestFile goingTo(String place, @Nullable Copy occupant, boolean keepsOccupant) {
        IngestFile changed = duplicate();
        changed.target = place;
        changed.replaced = occupant;
        changed.setsAside = keepsOccupant;
        return changed;
    }

    public IngestFile withCopy(@Nullable Copy stored, int sourceRemoval) {
        IngestFile changed = duplicate();
        changed.copy = stored;
        changed.removal = sourceRemoval;
        return changed;
    }

    public IngestFile withRemoval(int sourceRemoval) {
        return withCopy(copy, sourceRemoval);
    }

    public IngestFile watchedFor(long millis) {
        IngestFile changed = duplicate();
        changed.watchMillis = millis;
        return changed;
    }

    public IngestFile behindLink() {
        IngestFile changed = duplicate();
        changed.behindLink = true;
        return changed;
    }

    private IngestFile duplicate() {
        IngestFile other = new IngestFile(name, size, time);
        other.outcome = outcome;
        other.fault = fault;
        other.note = note;
        other.checksum = checksum;
        other.target = target;
        other.replaced = replaced;
        other.setsAside = setsAside;
        other.copy = copy;
        other.removal = removal;
        other.watchMillis = watchMillis;
        other.behindLink = behindLink;
        return other;
    }

    public void write(DataOutput out) throws IOException {
        out.writeUTF(name);
        out.writeLong(size);
        out.writeLong(time);
        out.writeUTF(outcome.name());
        out.writeUTF(fault.name());
        out.writeUTF(note);
        out.writeUTF(checksum);
        out.writeUTF(target);
        Copy.write(replaced, out);
        out.writeBoolean(setsAside);
        Copy.write(copy, out);
        out.writeInt(removal);
        out.writeLong(watchMillis);
        out.writeBoolean(behindLink);
    }

    public static IngestFile read(DataInput in) throws IOException {
        IngestFile file = readStart(in);
        file.target = in.readUTF();
        file.replaced = Copy.read(in);
        file.setsAside = in.readBoolean();
        file.copy = Copy.read(in);
        file.removal = in.readInt();
        file.watchMillis = in.readLong();
        file.behindLink = in.readBoolean();
        return file;
    }

    /** The fields that every version of the format begins with. */
    public static IngestFile readStart(DataInput in) throws IOException {
        IngestFile file = new IngestFile(in.readUTF(), in.readLong(), in.readLong());
        file.outcome = Outcome.valueOf(in.readUTF());
        file.fault = Fault.valueOf(in.readUTF());
        file.note = in.readUTF();
        file.checksum = in.readUTF();
        return file;
    }
}
