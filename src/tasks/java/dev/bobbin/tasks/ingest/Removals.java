package dev.bobbin.tasks.ingest;

import dev.bobbin.tasks.ingest.mirror.Receipts;
import dev.bobbin.tasks.ingest.mirror.RemovalNote;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Outcome;
import dev.bobbin.tasks.protocol.IngestOrder;
import dev.bobbin.tasks.protocol.Removal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Removes the sources of files that were just read whole, and notes it among the receipts before and after. */
final class Removals {
    private final IngestOrder order;
    private final Source source;
    private final Drafts staging;
    private final BlockingQueue<IngestFile> unnoted = new LinkedBlockingQueue<>();

    Removals(IngestOrder order, Source source, Drafts staging) {
        this.order = order;
        this.source = source;
        this.staging = staging;
    }

    /** For files whose bytes equal an earlier copy's. That copy's receipt knows nothing of this job. */
    List<IngestFile> announce(List<IngestFile> unchanged) throws IOException {
        List<IngestFile> skipped = new ArrayList<>();
        List<IngestFile> news = new ArrayList<>();
        for (IngestFile file : unchanged) {
            int removal = order.removes(file) ? Removal.begun(file.removal()) : Removal.stayed(file.removal());
            IngestFile same = file.as(Outcome.SKIPPED).withRemoval(removal);
            skipped.add(same);
            if (removal != file.removal()) {
                news.add(same);
            }
        }
        note(news);
        return skipped;
    }

    IngestFile remove(IngestFile file) throws InterruptedException {
        IngestFile after = source.release(file);
        if (after.removal() != file.removal()) {
            unnoted.add(after);
        }
        return after;
    }

    /** If a crash loses these notes, the next file of such a name is read and compared with the copy. */
    void noteWhatIsDone() throws IOException {
        List<IngestFile> files = new ArrayList<>();
        unnoted.drainTo(files);
        note(files);
    }

    private void note(List<IngestFile> files) throws IOException {
        if (files.isEmpty()) {
            return;
        }
        long now = System.currentTimeMillis();
        new Receipts(staging.mirror).add(staging.folder, writer -> {
            for (IngestFile file : files) {
                writer.note(new RemovalNote(file.copy().get().id(), file.removal(), now));
            }
        });
    }
}
