package dev.bobbin.tasks.ingest.remote;

/** One entry of a folder on a server. */
public final class RemoteEntry {
    public static final long UNKNOWN_TIME = Long.MIN_VALUE;

    /** What an entry is. */
    public enum Kind {
        FILE,
        FOLDER,
        LINK,
        /** A device, a pipe or a socket. */
        SPECIAL,
        /** A line of a listing in no known format. The name holds the line. */
        GARBLED
    }

    private final String name;
    private final Kind kind;
    private final long size;
    private final long time;

    public RemoteEntry(String name, Kind kind, long size, long time) {
        this.name = name;
        this.kind = kind;
        this.size = size;
        this.time = time;
    }

    public String name() {
        return name;
    }

    public Kind kind() {
        return kind;
    }

    public long size() {
        return size;
    }

    /** The last change, in milliseconds since 1970, or {@link #UNKNOWN_TIME}. */
    public long time() {
        return time;
    }

    public boolean isSelfOrParent() {
        return name.equals(".") || name.equals("..");
    }
}
