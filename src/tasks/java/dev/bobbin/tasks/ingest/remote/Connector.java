package dev.bobbin.tasks.ingest.remote;

import java.io.Closeable;
import java.io.IOException;

/** Opens connections to one server, from any thread, and keeps what they learn about it. */
public interface Connector extends Closeable {
    /** Connects, verifies the server and logs in. It fails in the ways that {@link RemoteServer}'s methods do. */
    RemoteServer connect() throws IOException;

    @Override
    void close();
}
