package dev.bobbin.tasks.protocol;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.net.URI;

/** What every task of an ingest attempt is told. It holds no secret. */
public final class IngestOrder {
    /** Names the job, for all of its attempts, among all jobs that ever write to the output. */
    public final String run;

    public final String server;
    /** The absolute folder on the server that file names are relative to. */
    public final String root;

    public final URI output;
    public final URI scratch;
    public final boolean overwrite;
    public final AfterCopy afterCopy;
    /** Absolute, or empty. */
    public final String moveTo;

    public final long listedAt;

    public IngestOrder(
            String run,
            String server,
            String root,
            URI output,
            URI scratch,
            boolean overwrite,
            AfterCopy afterCopy,
            String moveTo,
            long listedAt) {
        this.run = run;
        this.server = server;
        this.root = root;
        this.output = output;
        this.scratch = scratch;
        this.overwrite = overwrite;
        this.afterCopy = afterCopy;
        this.moveTo = moveTo;
        this.listedAt = listedAt;
    }

    /** Two files of one name are the same file only if they have the same origin. */
    public String origin() {
        return server + ":" + root;
    }

    public boolean removes(IngestFile file) {
        return afterCopy != AfterCopy.KEEP && !file.isBehindLink();
    }

    public void write(DataOutput out) throws IOException {
        out.writeUTF(run);
        out.writeUTF(server);
        out.writeUTF(root);
        out.writeUTF(output.toString());
        out.writeUTF(scratch.toString());
        out.writeBoolean(overwrite);
        out.writeUTF(afterCopy.name());
        out.writeUTF(moveTo);
        out.writeLong(listedAt);
    }

    public static IngestOrder read(DataInput in) throws IOException {
        return new IngestOrder(
                in.readUTF(),
                in.readUTF(),
                in.readUTF(),
                URI.create(in.readUTF()),
                URI.create(in.readUTF()),
                in.readBoolean(),
                AfterCopy.valueOf(in.readUTF()),
                in.readUTF(),
                in.readLong());
    }
}
