package dev.bobbin.tasks.ingest;

import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Receipt;
import dev.bobbin.tasks.ingest.mirror.Receipts;
import dev.bobbin.tasks.ingest.mirror.SetAside;
import dev.bobbin.tasks.protocol.Copy;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Fault;
import dev.bobbin.tasks.protocol.IngestFile.Outcome;
import dev.bobbin.tasks.protocol.IngestOrder;
import dev.bobbin.tasks.protocol.Removal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** Gives staged files their names, a batch at a time: receipts first, so that no crash leaves a file unaccounted for. */
final class Placement {
    private static final long CLOCK_TICK_MILLIS = 1_000;

    private final IngestOrder order;
    private final Drafts staging;
    private final Mirror mirror;
    private final Receipts receipts;
    private final Rivals rivals;

    Placement(IngestOrder order, Drafts staging) {
        this.order = order;
        this.staging = staging;
        this.mirror = staging.mirror;
        this.receipts = new Receipts(mirror);
        this.rivals = new Rivals(receipts, order.origin());
    }

    /** A file stays pending if its place in the output has changed since it was surveyed. */
    List<IngestFile> publish(List<IngestFile> staged) throws IOException, InterruptedException {
        if (staged.isEmpty()) {
            return staged;
        }
        boolean atomic = mirror.renamesAtomically();
        List<IngestFile> intended = new ArrayList<>();
        for (IngestFile file : staged) {
            intended.add(asStored(file, staging.of(file)));
        }
        if (!atomic) {
            outdateWhatIsReplaced(intended);
        }
        Path intent = record(intended, atomic);
        Set<String> contended = atomic ? Collections.emptySet() : rivals.targetsBesides(intent);
        List<IngestFile> results = new ArrayList<>();
        List<IngestFile> landed = new ArrayList<>();
        boolean certain = true;
        for (IngestFile file : intended) {
            IngestFile result = file.withCopy(null, Removal.NEVER);
            try {
                Path target = mirror.resolve(file.target());
                if (contended.contains(file.target())) {
                    result = result.failed(Fault.PASSING, "A job for another source is writing a file of this name.");
                } else if (land(file, target)) {
                    result = (atomic ? file : asStored(file, target)).as(Outcome.COPIED);
                    landed.add(result);
                }
            } catch (IOException | IllegalArgumentException e) {
                boolean permanent = e instanceof IllegalArgumentException || OutputFaults.isPermanent(e);
                // After an outage the rename may have happened, so its receipt has to stay.
                certain &= permanent;
                result = OutputFaults.isFileInTheWay(e)
                        ? result.failed(
                                Fault.OUTPUT_EXISTS,
                                "The output has a file where this one needs a folder. Move it away.")
                        : result.failed(permanent ? Fault.PERMANENT : Fault.PASSING, OutputFaults.describe(e));
            }
            results.add(result);
        }
        if (!atomic || (certain && landed.size() < staged.size())) {
            record(landed, true);
            if (certain) {
                mirror.fileSystem().delete(intent, false);
            }
        }
        return results;
    }

    /** The receipt says already that the source may go, so no crash can hide that this is the only copy. */
    private IngestFile asStored(IngestFile file, Path path) throws IOException {
        Copy stored = mirror.asCopy(file.target(), mirror.fileSystem().getFileStatus(path));
        if (stored.size != file.size()) {
            throw new IOException(path + " has " + stored.size + " bytes, but " + file.size() + " were written");
        }
        return file.withCopy(stored, order.removes(file) ? Removal.begun(Removal.NEVER) : Removal.NEVER);
    }

    /** An object's time is in seconds, and may be all that tells it from the one that it replaces. */
    private static void outdateWhatIsReplaced(List<IngestFile> intended) throws InterruptedException {
        boolean sameTick = false;
        for (int i = 0; i < intended.size(); i++) {
            IngestFile file = intended.get(i);
            Optional<Copy> old = file.replaced();
            if (old.isPresent() && old.equals(file.copy())) {
                intended.set(
                        i, file.withCopy(new Copy(file.target(), file.size(), old.get().time + 1), file.removal()));
                sameTick = true;
            }
        }
        Thread.sleep(sameTick ? CLOCK_TICK_MILLIS : 0);
    }

    private Path record(List<IngestFile> files, boolean exact) throws IOException {
        long now = System.currentTimeMillis();
        return receipts.add(staging.folder, writer -> {
            for (IngestFile file : files) {
                writer.visit(new Receipt(order.run, order.origin(), file, now, exact));
            }
        });
    }

    private boolean land(IngestFile file, Path target) throws IOException {
        Optional<Copy> old = file.replaced();
        if (!old.isPresent()) {
            mirror.makeFolder(target.getParent());
            return mirror.place(staging.of(file), target);
        }
        if (!mirror.holds(old.get())) {
            return false;
        }
        mirror.makeFolder(target.getParent());
        if (file.setsAside() && !new SetAside(mirror).add(old.get(), staging.folder)) {
            return false;
        }
        mirror.replace(staging.of(file), target);
        return true;
    }
}
