package dev.bobbin.tasks.ingest;

import static java.util.Objects.requireNonNull;

import dev.bobbin.tasks.ingest.mirror.Survey;
import dev.bobbin.tasks.ingest.remote.Connections;
import dev.bobbin.tasks.ingest.remote.RemoteException;
import dev.bobbin.tasks.ingest.remote.RemoteServer;
import dev.bobbin.tasks.protocol.IngestFile;
import dev.bobbin.tasks.protocol.IngestFile.Fault;
import dev.bobbin.tasks.protocol.IngestFile.Outcome;
import dev.bobbin.tasks.protocol.IngestOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** Takes each file of a share through its steps: fetch, check the source again, publish, release the source. */
final class Transfer {
    private static final int BATCH_FILES = 128;
    private static final int LAST_BATCH_FILES = 16;
    private static final long BATCH_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long REPORT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int SURVEYS = 3;

    /** Hears of progress on the thread that runs the transfer. */
    interface Listener {
        void progressed(long files, long bytes, float fraction) throws IOException, InterruptedException;
    }

    private final IngestOrder order;
    private final Share share;
    private final Connections connections;
    private final Drafts staging;
    private final boolean usesChecksums;
    private final Source source;
    private final Placement publisher;
    private final Removals removals;
    private final Meter meter;
    private final long startNanos = System.nanoTime();
    private final long weight;
    private final BlockingQueue<IngestFile> fetched = new LinkedBlockingQueue<>();
    private final Queue<IngestFile> contested = new ConcurrentLinkedQueue<>();
    private final BlockingQueue<IngestFile> results = new LinkedBlockingQueue<>();
    private final AtomicLong copied = new AtomicLong();

    Transfer(IngestOrder order, Share share, Connections connections, Drafts staging, boolean usesChecksums) {
        this.order = order;
        this.share = share;
        this.connections = connections;
        this.staging = staging;
        this.usesChecksums = usesChecksums;
        this.source = new Source(order, connections);
        this.publisher = new Placement(order, staging);
        this.removals = new Removals(order, source, staging);
        this.meter = new Meter(share.bytesPerSecond);
        this.weight = share.files.stream().mapToLong(Share::weight).sum();
    }

    /** Returns every file of the share, with its outcome. */
    Collection<IngestFile> run(Listener listener) throws IOException, InterruptedException {
        // More threads than connections, so that none of those is idle while the output opens or closes a file.
        try (Crew fetchers = new Crew("ingest-fetch", 2 * share.connections);
                Crew publishers = new Crew("ingest-publish", share.connections)) {
            try {
                fetchers.add(() -> startFetching(share.files, fetchers));
                publishAsFetched(fetchers, publishers, listener);
                // Another job wrote these names meanwhile. Judging them together reads the receipts only once.
                for (int survey = 0; survey < SURVEYS && !contested.isEmpty(); survey++) {
                    fetchers.add(() -> startFetching(surveyContested(), fetchers));
                    publishAsFetched(fetchers, publishers, listener);
                }
            } finally {
                fetchers.interrupt();
                publishers.interrupt();
                connections.close();
            }
        }
        contested.forEach(file -> results.add(file.failed(Fault.PASSING, "Its place in the output keeps changing.")));
        return results;
    }

    private void startFetching(List<IngestFile> files, Crew fetchers) throws IOException, InterruptedException {
        Fetcher fetcher;
        long rangeSize;
        try {
            String algorithm = connections.use(RemoteServer::checksumAlgorithm).orElse(null);
            fetcher = new Fetcher(order, connections, staging, meter, usesChecksums ? algorithm : null, startNanos);
            rangeSize = connections.use(RemoteServer::canSeek) ? rangeSize() : Long.MAX_VALUE;
        } catch (RemoteException e) {
            files.forEach(file -> fetched.add(file.outcome() == Outcome.PENDING ? unreached(file, e) : file));
            return;
        }
        List<IngestFile> watchedLast = new ArrayList<>(files);
        watchedLast.sort(Comparator.comparingLong(IngestFile::watchMillis));
        for (IngestFile file : watchedLast) {
            if (file.outcome() != Outcome.PENDING) {
                fetched.add(file);
                continue;
            }
            new Download(file, rangeSize)
                    .ranges()
                    .forEach(range -> fetchers.add(() -> fetcher.fetch(range).ifPresent(fetched::add)));
        }
    }

    private static IngestFile unreached(IngestFile file, RemoteException e) {
        return file.failed(Source.faultOf(e), String.valueOf(e.getMessage()));
    }

    /** Whole blocks, and about half of what each connection has to do, so that the connections finish together. */
    private long rangeSize() throws IOException {
        OptionalLong block = staging.mirror.joinableBlockSize(staging.folder);
        if (!block.isPresent() || share.connections == 1) {
            return Long.MAX_VALUE;
        }
        return Math.max(1, weight / share.connections / 2 / block.getAsLong()) * block.getAsLong();
    }

    private List<IngestFile> surveyContested() throws IOException {
        List<IngestFile> files = new ArrayList<>(contested);
        contested.clear();
        new Survey(staging.mirror, order).judge(files);
        return files;
    }

    private void publishAsFetched(Crew fetchers, Crew publishers, Listener listener)
            throws IOException, InterruptedException {
        long batchedAt = System.nanoTime();
        long reportedAt = batchedAt;
        long notedAt = batchedAt;
        while (true) {
            boolean allFetched = fetchers.isIdle();
            long now = System.nanoTime();
            // Nothing is left to overlap with the last files, so they are spread over the threads.
            int batchSize = allFetched && fetched.size() <= BATCH_FILES ? LAST_BATCH_FILES : BATCH_FILES;
            while (fetched.size() >= BATCH_FILES
                    || (!fetched.isEmpty() && (allFetched || now - batchedAt > BATCH_NANOS))) {
                List<IngestFile> batch = new ArrayList<>();
                fetched.drainTo(batch, batchSize);
                publishers.add(() -> finish(batch, publishers));
                batchedAt = now;
            }
            boolean allDone = publishers.isIdle() && allFetched;
            if (allDone || now - notedAt > BATCH_NANOS) {
                removals.noteWhatIsDone();
                notedAt = now;
            }
            if (allDone || now - reportedAt > REPORT_NANOS) {
                long done = meter.bytes() + results.size() * Share.FILE_WEIGHT;
                listener.progressed(copied.get(), meter.bytes(), Math.min(1, done / (float) weight));
                reportedAt = now;
            }
            if (allDone) {
                return;
            }
            Thread.sleep(10);
        }
    }

    private void finish(List<IngestFile> batch, Crew publishers) throws IOException, InterruptedException {
        Map<Boolean, List<IngestFile>> inDoubt = batch.stream()
                .collect(Collectors.partitioningBy(
                        file -> file.outcome() == Outcome.PENDING || file.outcome() == Outcome.FAILED));
        results.addAll(requireNonNull(inDoubt.get(false)));
        List<IngestFile> staged = new ArrayList<>();
        List<IngestFile> unchanged = new ArrayList<>();
        for (IngestFile file : source.recheck(requireNonNull(inDoubt.get(true)))) {
            if (file.outcome() != Outcome.PENDING) {
                results.add(file);
            } else if (staging.repeatsItsCopy(file)) {
                staging.discard(file, 1);
                unchanged.add(file);
            } else {
                staged.add(file);
            }
        }
        List<IngestFile> read = new ArrayList<>(removals.announce(unchanged));
        read.addAll(publisher.publish(staged));
        for (IngestFile file : read) {
            if (file.outcome() == Outcome.PENDING) {
                contested.add(file);
            } else if (file.isInOutput()) {
                copied.addAndGet(file.outcome() == Outcome.COPIED ? 1 : 0);
                // Each takes round trips to the server, so they share its connections.
                publishers.add(() -> results.add(removals.remove(file)));
            } else {
                results.add(file);
            }
        }
    }
}
