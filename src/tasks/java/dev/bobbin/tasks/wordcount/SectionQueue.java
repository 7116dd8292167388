package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.identity.TaskThreads;
import dev.bobbin.tasks.text.read.OpenSection;
import dev.bobbin.tasks.text.read.PlainFiles;
import dev.bobbin.tasks.text.read.Section;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Hands a split's sections to the threads that count them. Opening a file is mostly waiting for servers, so the next
 * sections are opened while the earlier ones are counted.
 */
final class SectionQueue implements AutoCloseable {
    private static final int MOST_AHEAD = 12;
    /** A request to an object store takes ten times as long as one to HDFS. */
    private static final int MOST_AHEAD_ON_OBJECT_STORE = 32;
    /** Keeps the wait short enough that no server closes the idle connection. */
    private static final long MOST_BYTES_AHEAD = 64 << 20;
    /**
     * A small file is read whole when it is opened, but any other keeps its connection while it waits. The jobs of a JVM
     * share S3A's pool of 96, which must not fill up with those.
     */
    private static final Semaphore IDLE_CONNECTIONS = new Semaphore(24);

    private final SectionSplit split;
    private final PlainFiles files;
    private final Queue<Section> waiting;
    private final int mostAhead;
    private final Queue<Opening> ahead = new ArrayDeque<>();
    private final Set<OpenSection> unclaimed = new HashSet<>();
    private final ExecutorService openers;
    private long bytesAhead;
    private boolean closed;

    private static final class Opening {
        final Section section;
        final Future<OpenSection> result;

        Opening(Section section, Future<OpenSection> result) {
            this.section = section;
            this.result = result;
        }
    }

    SectionQueue(SectionSplit split, Configuration conf) {
        this.split = split;
        this.files = new PlainFiles(conf);
        // Long sections first, so that the threads finish together.
        this.waiting = split.sections().stream()
                .sorted(Comparator.comparingLong(Section::length).reversed())
                .collect(Collectors.toCollection(ArrayDeque::new));
        this.mostAhead =
                waiting.stream().anyMatch(SectionQueue::isOnObjectStore) ? MOST_AHEAD_ON_OBJECT_STORE : MOST_AHEAD;
        this.openers = Executors.newFixedThreadPool(mostAhead, TaskThreads.named("open-ahead"));
    }

    /** Null after the last. The caller closes it. */
    @Nullable
    OpenSection take() throws IOException, InterruptedException {
        Opening opening;
        Section unopened;
        synchronized (this) {
            opening = pollAhead();
            unopened = opening == null ? waiting.poll() : null;
            while (!waiting.isEmpty() && reserveRoom(waiting.element())) {
                Section next = waiting.remove();
                ahead.add(new Opening(next, openers.submit(() -> keep(open(next)))));
            }
        }
        if (opening != null) {
            return claim(CountingThreads.resultOf(opening.result));
        }
        return unopened == null ? null : open(unopened);
    }

    @Override
    public synchronized void close() {
        closed = true;
        openers.shutdownNow();
        unclaimed.forEach(IOUtils::closeStream);
        while (!ahead.isEmpty()) {
            pollAhead();
        }
    }

    private boolean reserveRoom(Section section) {
        boolean fits = !closed
                && ahead.size() < mostAhead
                && bytesAhead + section.length() <= MOST_BYTES_AHEAD
                && (section.file().isSmall() || IDLE_CONNECTIONS.tryAcquire());
        bytesAhead += fits ? section.length() : 0;
        return fits;
    }

    private @Nullable Opening pollAhead() {
        Opening first = ahead.poll();
        if (first != null) {
            bytesAhead -= first.section.length();
            IDLE_CONNECTIONS.release(first.section.file().isSmall() ? 0 : 1);
        }
        return first;
    }

    private static boolean isOnObjectStore(Section section) {
        return !String.valueOf(section.file().path().toUri().getScheme()).matches("file|hdfs");
    }

    private OpenSection open(Section section) {
        return new OpenSection(section, files, split.bytesRead()::addAndGet);
    }

    private synchronized OpenSection keep(OpenSection open) throws IOException {
        if (closed) {
            open.close();
        }
        unclaimed.add(open);
        return open;
    }

    private synchronized OpenSection claim(OpenSection open) {
        unclaimed.remove(open);
        return open;
    }
}
