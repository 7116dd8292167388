package dev.bobbin.tasks.wordcount;

import dev.bobbin.tasks.identity.TaskThreads;
import dev.bobbin.tasks.text.read.OpenSection;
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
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Hands a split's sections to the threads that count them. Opening a small file takes longer than counting it, and is
 * mostly waiting for servers, so those are fetched ahead.
 */
final class SectionQueue implements AutoCloseable {

    private static final int OPENED_AHEAD = 12;

    private final SectionSplit split;
    private final Configuration conf;
    private final Queue<Section> waiting;
    private final Queue<Future<OpenSection>> ahead = new ArrayDeque<>();
    private final Set<OpenSection> unclaimed = new HashSet<>();
    private final ExecutorService openers = Executors.newFixedThreadPool(OPENED_AHEAD, TaskThreads.named("open-ahead"));
    private boolean closed;

    SectionQueue(SectionSplit split, Configuration conf) {
        this.split = split;
        this.conf = conf;
        // Long sections first, so that the threads finish together.
        this.waiting = split.sections().stream()
                .sorted(Comparator.comparingLong(Section::length).reversed())
                .collect(Collectors.toCollection(ArrayDeque::new));
    }

    /** Null after the last. The caller closes it. */
    @Nullable
    OpenSection take() throws IOException, InterruptedException {
        Future<OpenSection> opening;
        Section unopened;
        synchronized (this) {
            opening = ahead.poll();
            unopened = opening == null ? waiting.poll() : null;
            while (ahead.size() < OPENED_AHEAD
                    && !waiting.isEmpty()
                    && waiting.element().file().isSmall()) {
                Section small = waiting.remove();
                ahead.add(openers.submit(() -> keep(open(small))));
            }
        }
        if (opening != null) {
            return claim(CountingThreads.resultOf(opening));
        }
        return unopened == null ? null : open(unopened);
    }

    @Override
    public synchronized void close() {
        closed = true;
        openers.shutdownNow();
        unclaimed.forEach(IOUtils::closeStream);
    }

    private OpenSection open(Section section) {
        return new OpenSection(section, conf, split.bytesRead()::addAndGet);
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
