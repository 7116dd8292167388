package dev.bobbin.tasks.ingest;

import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.ingest.mirror.Uploads;
import dev.bobbin.tasks.ingest.remote.Connections;
import dev.bobbin.tasks.ingest.remote.RemoteEntry;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Fault;
import dev.bobbin.tasks.protocol.IngestOrder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Streams ranges of files into temporary files, resuming what breaks, then joins and verifies them. */
final class Fetcher {
    // Servers give times to the second: a file is read only once a further write would have to change its time.
    private static final long SETTLE_MILLIS = 2_000;
    private static final long QUARTER_HOUR_MILLIS = TimeUnit.MINUTES.toMillis(15);
    private static final long WESTMOST_ZONE_MILLIS = TimeUnit.HOURS.toMillis(12);

    private final IngestOrder order;
    private final Connections connections;
    private final Source source;
    private final Drafts staging;
    private final Meter meter;
    private final @Nullable String serverAlgorithm;
    // A watch is timed from here, not from the listing, because the service's clock is not this node's.
    private final long startNanos;

    Fetcher(
            IngestOrder order,
            Connections connections,
            Drafts staging,
            Meter meter,
            @Nullable String serverAlgorithm,
            long startNanos) {
        this.order = order;
        this.connections = connections;
        this.source = new Source(order, connections);
        this.staging = staging;
        this.meter = meter;
        this.startNanos = startNanos;
        this.serverAlgorithm = serverAlgorithm;
    }

    /** Whoever fetches a file's last range gets the file: pending if it is staged whole, else failed or deferred. */
    Optional<IngestFile> fetch(Download.Range range) throws IOException, InterruptedException {
        Download download = range.download();
        boolean digests = serverAlgorithm != null && !serverAlgorithm.equals(Digests.CRC32);
        MessageDigest digest = digests && download.parts() == 1 ? Digests.start(requireNonNull(serverAlgorithm)) : null;
        if (!download.setback().isPresent()) {
            awaitSettled(download.file);
            try (OutputStream out = staging.create(download.file, range.part)) {
                Sink sink = new Sink(out, meter, digest);
                try {
                    connections
                            .use(server -> read(server, range, sink), sink::count)
                            .ifPresent(download::giveUp);
                } finally {
                    if (sink.count() < range.length()) {
                        Uploads.abort(out);
                    }
                }
                range.setCrc(sink.crc());
            } catch (RemoteException e) {
                download.giveUp(download.file.failed(Source.faultOf(e), String.valueOf(e.getMessage())));
            }
        }
        if (!download.finishRange()) {
            return Optional.empty();
        }
        if (download.setback().isPresent()) {
            staging.discard(download.file, download.parts());
            return download.setback();
        }
        staging.join(download.file, download.parts());
        return Optional.of(verify(download, digest));
    }

    private void awaitSettled(IngestFile file) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(startNanos + TimeUnit.MILLISECONDS.toNanos(file.watchMillis()) - System.nanoTime());
        long age = file.time() == RemoteEntry.UNKNOWN_TIME ? Long.MAX_VALUE : order.listedAt - file.time();
        // The time may be local to any zone, and zones differ by quarters of an hour.
        if (age > 0 && age <= WESTMOST_ZONE_MILLIS + SETTLE_MILLIS) {
            age %= QUARTER_HOUR_MILLIS;
        }
        if (age < SETTLE_MILLIS) {
            long left = order.listedAt - Math.max(0, age) + SETTLE_MILLIS - System.currentTimeMillis();
            TimeUnit.MILLISECONDS.sleep(Math.min(left, SETTLE_MILLIS));
        }
    }

    /** Goes on from where the last try stopped. Returns the file, deferred, if it turns out to be changing. */
    private Optional<IngestFile> read(RemoteServer server, Download.Range range, Sink sink) throws IOException {
        IngestFile file = range.download().file;
        String path = source.path(file);
        long offset = range.offset() + sink.count();
        long left = range.length() - sink.count();
        if (left == 0 && range.length() > 0) {
            return Optional.empty();
        }
        if (offset > 0
                && Source.differs(
                        file, server.stat(Collections.singletonList(path)).get(path))) {
            return Optional.of(file.deferred(Source.CHANGED));
        }
        boolean goesOn = server.read(path, offset, left, sink);
        if (sink.count() < range.length()) {
            throw RemoteException.passing("The server sent " + (range.offset() + sink.count()) + " of the "
                    + file.size() + " bytes that it lists.");
        }
        return goesOn && offset + left == file.size()
                ? Optional.of(file.deferred("It is longer than it was when it was listed."))
                : Optional.empty();
    }

    private IngestFile verify(Download download, @Nullable MessageDigest digest)
            throws IOException, InterruptedException {
        IngestFile file = download.file;
        String crc = String.format("%08x", download.crc());
        String algorithm = serverAlgorithm;
        Optional<String> theirs;
        try {
            theirs = algorithm == null
                    ? Optional.empty()
                    : connections.use(server -> server.checksum(source.path(file), file.size()));
        } catch (RemoteException e) {
            return file.failed(Source.faultOf(e), "Cannot get the server's checksum. " + e.getMessage());
        }
        if (algorithm == null || !theirs.isPresent()) {
            return file.withChecksum(Digests.labelled(Digests.CRC32, crc));
        }
        String ours = algorithm.equals(Digests.CRC32)
                ? crc
                : digest == null ? readBack(file, algorithm) : Digests.finish(digest);
        return ours.equals(theirs.get())
                ? file.withChecksum(Digests.labelled(algorithm, ours))
                : file.failed(
                        Fault.PASSING,
                        "The server's " + algorithm + " checksum is " + theirs.get()
                                + ", but that of the bytes it sent is " + ours + ".");
    }

    /** Unlike a CRC, a digest cannot be put together from those of the ranges. */
    private String readBack(IngestFile file, String algorithm) throws IOException {
        try (InputStream in = staging.mirror.fileSystem().open(staging.of(file))) {
            return Digests.of(in, algorithm);
        }
    }
}
