package dev.bobbin.tasks.s3;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** A file system in the JDK's types alone, so that two releases of Hadoop in one JVM can share it. */
public interface Bucket extends Closeable {
    /** A file or a folder. */
    final class Entry {
        final URI path;
        final long length;
        final boolean isFolder;
        final long blockSize;
        final long modified;

        public Entry(URI path, long length, boolean isFolder, long blockSize, long modified) {
            this.path = path;
            this.length = length;
            this.isFolder = isFolder;
            this.blockSize = blockSize;
            this.modified = modified;
        }
    }

    /** An object that is open for reading. */
    interface Reading {
        InputStream bytes();

        void seek(long position) throws IOException;

        long position() throws IOException;
    }

    void connect(URI bucket, Map<String, String> settings) throws IOException;

    Entry status(URI path) throws IOException;

    List<Entry> list(URI path) throws IOException;

    Reading open(URI path) throws IOException;

    OutputStream create(URI path, boolean overwrite) throws IOException;

    boolean rename(URI from, URI to) throws IOException;

    boolean delete(URI path, boolean recursive) throws IOException;

    boolean makeFolders(URI path) throws IOException;
}
