package dev.bobbin.jobtype.ingest;

import dev.bobbin.model.Texts;
import dev.bobbin.tasks.ingest.Handover;
import dev.bobbin.tasks.ingest.Source;
import dev.bobbin.tasks.ingest.remote.Connections;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.ServerAccess;
import dev.bobbin.tasks.protocol.AfterCopy;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestOrder;
import dev.bobbin.tasks.protocol.Removal;
import dev.bobbin.threads.Daemons;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Applies {@code afterCopy} to markers. The service does it, because a folder's files can be spread over many tasks. */
final class MarkerRemoval {
    private MarkerRemoval() {}

    /** Those that cover a file that has been removed, and none that is still there. */
    static List<IngestFile> spent(Markers markers, Handover handover, Findings findings, Ownership.Haul haul)
            throws IOException {
        String origin = handover.order().origin();
        handover.readMarkers(markers::add);
        findings.forEach(file -> {
            if (file.isInOutput() && file.removal() == Removal.DONE) {
                markers.releaseFor(file.name());
            } else {
                markers.keepFor(file.name());
            }
        });
        haul.others().present().values().stream()
                .filter(receipt -> receipt.origin.equals(origin))
                .forEach(receipt -> markers.releaseFor(receipt.file.name()));
        // Nothing holds a copy of what a marker says.
        boolean destroys = handover.order().afterCopy == AfterCopy.DELETE;
        return markers.spent().stream()
                .filter(marker -> !destroys || marker.size() == 0)
                .toList();
    }

    /** A marker that stays does no harm, since a later file is newer than it, so this only warns. */
    static void remove(
            List<IngestFile> markers,
            IngestOrder order,
            ServerAccess access,
            int parallelism,
            Consumer<String> warnings)
            throws IOException {
        ExecutorService threads = Executors.newFixedThreadPool(parallelism, Daemons.named("ingest-markers"));
        try (Connections connections = Planner.connect(access, parallelism)) {
            Source source = new Source(order, connections);
            List<Callable<IngestFile>> removals = new ArrayList<>();
            markers.forEach(marker -> removals.add(() -> source.release(marker)));
            List<IngestFile> left = new ArrayList<>();
            for (Future<IngestFile> removal : threads.invokeAll(removals)) {
                if (removal.get().fault() != IngestFile.Fault.NONE) {
                    left.add(removal.get());
                }
            }
            if (!left.isEmpty()) {
                warnings.accept("Markers that could not be removed: " + left.size() + ", such as "
                        + Texts.quote(left.get(0).name()) + ". "
                        + left.get(0).note().replaceFirst("^[^.]*\\. ", ""));
            }
        } catch (RemoteException e) {
            warnings.accept("The markers could not be removed. " + e.getMessage());
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while removing markers from " + access);
        } finally {
            threads.shutdownNow();
        }
    }
}
