package dev.bobbin.tasks.ingest;

import dev.bobbin.tasks.protocol.IngestFile;
import java.util.List;

/** One task's part of the work. */
public final class Share {
    /** A file's round trips take about as long as this many bytes. */
    public static final long FILE_WEIGHT = 256 * 1024;

    public final List<IngestFile> files;
    public final int connections;
    /** Zero for no limit. */
    public final long bytesPerSecond;

    public Share(List<IngestFile> files, int connections, long bytesPerSecond) {
        this.files = files;
        this.connections = connections;
        this.bytesPerSecond = bytesPerSecond;
    }

    /** The work of copying a file, in bytes. */
    public static long weight(IngestFile file) {
        return FILE_WEIGHT + file.size();
    }
}
