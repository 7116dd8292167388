package dev.bobbin.tasks.ingest;

import dev.bobbin.tasks.protocol.IngestFile;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One file on its way, cut into ranges that any threads may fetch. */
final class Download {
    final IngestFile file;
    private final long rangeSize;
    private final int[] crcs;
    private int finished;
    private @Nullable IngestFile setback;

    Download(IngestFile file, long rangeSize) {
        this.file = file;
        this.rangeSize = rangeSize;
        // A remainder of under half a range joins the last one.
        this.crcs = new int[(int) Math.max(1, Math.round((double) file.size() / rangeSize))];
    }

    int parts() {
        return crcs.length;
    }

    Stream<Range> ranges() {
        return IntStream.range(0, parts()).mapToObj(Range::new);
    }

    synchronized void giveUp(IngestFile outcome) {
        setback = setback == null ? outcome : setback;
    }

    /** The file as failed or deferred, once any range has come to that. */
    synchronized Optional<IngestFile> setback() {
        return Optional.ofNullable(setback);
    }

    /** True for the last range to finish. */
    synchronized boolean finishRange() {
        return ++finished == parts();
    }

    synchronized int crc() {
        int crc = crcs[0];
        for (int part = 1; part < parts(); part++) {
            crc = Digests.joinCrcs(crc, crcs[part], new Range(part).length());
        }
        return crc;
    }

    /** What one connection fetches into one temporary file. */
    final class Range {
        final int part;

        private Range(int part) {
            this.part = part;
        }

        Download download() {
            return Download.this;
        }

        long offset() {
            return part * rangeSize;
        }

        long length() {
            return part == parts() - 1 ? file.size() - offset() : rangeSize;
        }

        void setCrc(int crc) {
            crcs[part] = crc;
        }
    }
}
