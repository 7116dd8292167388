package dev.bobbin.tasks.ingest;

import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Receipt;
import dev.bobbin.tasks.ingest.mirror.Receipts;
import dev.bobbin.tasks.ingest.mirror.Records;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Fault;
import dev.bobbin.tasks.protocol.IngestFile.Outcome;
import dev.bobbin.tasks.protocol.IngestOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Gives staged files their names, a batch at a time: receipts first, so that no crash leaves a file unaccounted for. */
final class Publisher {
    private final IngestOrder order;
    private final Staging staging;
    private final Mirror mirror;
    private final Receipts receipts;

    Publisher(IngestOrder order, Staging staging) {
        this.order = order;
        this.staging = staging;
        this.mirror = staging.mirror;
        this.receipts = new Receipts(mirror);
    }

    /** A file stays pending, and staged, if its place in the output has changed since it was surveyed. */
    List<IngestFile> publish(List<IngestFile> staged) throws IOException {
        if (staged.isEmpty()) {
            return staged;
        }
        List<IngestFile> intended = new ArrayList<>();
        for (IngestFile file : staged) {
            intended.add(asStored(file, staging.of(file)));
        }
        Path intent = record(intended, mirror.keepsTimes());
        List<IngestFile> results = new ArrayList<>();
        List<IngestFile> landed = new ArrayList<>();
        boolean certain = true;
        for (int i = 0; i < staged.size(); i++) {
            IngestFile file = staged.get(i);
            try {
                Path target = mirror.target(file.name());
                if (land(file, target)) {
                    landed.add(mirror.keepsTimes() ? intended.get(i) : asStored(file, target));
                    file = file.as(Outcome.COPIED);
                }
            } catch (IOException | IllegalArgumentException e) {
                boolean permanent = e instanceof IllegalArgumentException || OutputFaults.isPermanent(e);
                // After an outage the rename may have happened, so its receipt has to stay.
                certain &= permanent;
                file = file.failed(permanent ? Fault.PERMANENT : Fault.PASSING, OutputFaults.describe(e));
            }
            results.add(file);
        }
        if (certain && (landed.size() < staged.size() || !mirror.keepsTimes())) {
            record(landed, true);
            mirror.fileSystem().delete(intent, false);
        }
        return results;
    }

    private IngestFile asStored(IngestFile file, Path path) throws IOException {
        FileStatus stored = mirror.fileSystem().getFileStatus(path);
        if (stored.getLen() != file.size()) {
            throw new IOException(path + " has " + stored.getLen() + " bytes, but " + file.size() + " were written");
        }
        return file.withCopy(stored.getLen(), stored.getModificationTime());
    }

    private Path record(List<IngestFile> files, boolean exact) throws IOException {
        long now = System.currentTimeMillis();
        return receipts.add(staging.folder, out -> {
            for (IngestFile file : files) {
                new Receipt(order.run, order.origin(), file, now, exact).write(Records.next(out));
            }
        });
    }

    private boolean land(IngestFile file, Path target) throws IOException {
        if (file.copySize() == IngestFile.NO_COPY) {
            mirror.makeFolder(target.getParent());
            return mirror.place(staging.of(file), target);
        }
        boolean asSurveyed = mirror.status(target)
                .filter(copy -> copy.getLen() == file.copySize() && copy.getModificationTime() == file.copyTime())
                .isPresent();
        if (asSurveyed) {
            mirror.makeFolder(target.getParent());
            mirror.replace(staging.of(file), target);
        }
        return asSurveyed;
    }
}
