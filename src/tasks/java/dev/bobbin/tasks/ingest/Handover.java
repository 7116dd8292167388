package dev.bobbin.tasks.ingest;

import dev.bobbin.tasks.attempt.AttemptFolder;
import dev.bobbin.tasks.ingest.mirror.Records;
import dev.bobbin.tasks.ingest.mirror.TargetNames;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestOrder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.Path;

/** What the service and the tasks of an ingest attempt leave for each other in its folder. */
public final class Handover {
    private static final String ORDER = "ingest/order";
    private static final String SETTLED = "ingest/settled";
    private static final String MARKERS = "ingest/markers";
    private static final String SHARES = "ingest/shares";
    private static final String RESULTS = "ingest/results";

    /** Receives files one at a time. */
    public interface Visitor {
        void visit(IngestFile file) throws IOException;
    }

    private final AttemptFolder folder;

    public Handover(AttemptFolder folder) {
        this.folder = folder;
    }

    /** The settled files are those that need no task. */
    public void writePlan(IngestOrder order, List<IngestFile> settled, List<Share> shares) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        order.write(out);
        for (int task = 0; task < shares.size(); task++) {
            out.writeInt(shares.get(task).connections);
            out.writeLong(shares.get(task).bytesPerSecond);
            write(SHARES + "/" + task, shares.get(task).files);
        }
        write(SETTLED, settled);
        folder.write(ORDER, bytes.toByteArray());
    }

    /** The markers that are to be removed once the files that they cover have been. */
    public void writeMarkers(Collection<IngestFile> markers) throws IOException {
        write(MARKERS, markers);
    }

    public void readMarkers(Visitor visitor) throws IOException {
        read(MARKERS, visitor);
    }

    public IngestOrder order() throws IOException {
        return IngestOrder.read(openOrder());
    }

    public Share share(int task) throws IOException {
        DataInputStream in = openOrder();
        IngestOrder.read(in);
        in.skipBytes(task * (Integer.BYTES + Long.BYTES));
        List<IngestFile> files = new ArrayList<>();
        read(SHARES + "/" + task, files::add);
        return new Share(files, in.readInt(), in.readLong());
    }

    public void readSettled(Visitor visitor) throws IOException {
        read(SETTLED, visitor);
    }

    /** The results appear whole or not at all. */
    public void writeResults(int task, Collection<IngestFile> files) throws IOException {
        String temporary = RESULTS + "/" + UUID.randomUUID();
        write(temporary, files);
        Path results = folder.resolve(RESULTS + "/" + task);
        // A task can run again after it has finished.
        folder.fileSystem().delete(results, false);
        if (!folder.fileSystem().rename(folder.resolve(temporary), results)) {
            throw new IOException("Cannot write " + results);
        }
    }

    /** False if the task did not finish. */
    public boolean readResults(int task, Visitor visitor) throws IOException {
        boolean finished = folder.fileSystem().exists(folder.resolve(RESULTS + "/" + task));
        if (finished) {
            read(RESULTS + "/" + task, visitor);
        }
        return finished;
    }

    private DataInputStream openOrder() throws IOException {
        return new DataInputStream(new ByteArrayInputStream(folder.read(ORDER)));
    }

    private void write(String name, Collection<IngestFile> files) throws IOException {
        Records.write(folder.fileSystem().create(folder.resolve(name), true), out -> {
            for (IngestFile file : files) {
                file.write(Records.next(out));
            }
        });
    }

    private void read(String name, Visitor visitor) throws IOException {
        Records.read(folder.fileSystem().open(folder.resolve(name)), (in, version) -> {
            if (version > 1) {
                visitor.visit(IngestFile.read(in));
                return;
            }
            // An attempt that began before an upgrade. Only its receipts say which copies it made.
            IngestFile file = IngestFile.readStart(in);
            in.skipBytes(2 * Long.BYTES);
            visitor.visit(file.goingTo(TargetNames.escape(file.name()), null, false));
        });
    }
}
