package dev.bobbin.tasks.ingest.remote;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One logged-in connection to a server, for one thread at a time. Paths are absolute, with {@code /} between names.
 *
 * <p>A {@link RemoteException} is the server's own refusal. Any other {@link IOException} means that the connection
 * broke: it must be closed, and a change that was asked for may or may not have happened.
 */
public interface RemoteServer extends Closeable {
    /** The folder that a login starts in. */
    String home() throws IOException;

    /** Everything in a folder but {@code .} and {@code ..}, hidden entries too. Names are the server's, unchecked. */
    List<RemoteEntry> list(String folder) throws IOException;

    /** Sizes and times by path, comparable with those of {@link #list}. Links are followed. What the server denies is left out. */
    Map<String, RemoteEntry> stat(List<String> files) throws IOException;

    /**
     * Writes up to {@code length} bytes to the sink. A server can end a transfer early and still call it a success, so
     * the caller counts them.
     *
     * @return whether the file goes on after them
     */
    boolean read(String file, long offset, long length, OutputStream sink) throws IOException;

    /** Whether {@link #read} can start at an offset without fetching what comes before it. */
    boolean canSeek();

    /** {@code CRC32}, or the {@link java.security.MessageDigest} algorithm, of the checksums that the server offers. */
    Optional<String> checksumAlgorithm();

    /** In lower-case hexadecimal; empty if the server declines. */
    Optional<String> checksum(String file, long size) throws IOException;

    /** When an entry was last made or removed in a folder, comparable with the times of files, and perhaps too early. */
    OptionalLong folderTime(String folder) throws IOException;

    /** Makes an empty file, or empties the one that is there. */
    void createFile(String file) throws IOException;

    void createFolder(String folder) throws IOException;

    /** It must be empty. */
    void deleteFolder(String folder) throws IOException;

    void delete(String file) throws IOException;

    /** Creates the destination's folders. Servers differ on whether a file that is there is replaced. */
    void move(String file, String destination) throws IOException;

    /** False once a call that returned, or was refused, has left the connection unfit for another. */
    boolean isUsable();

    /** Any thread may call this: it makes a call in progress fail. */
    @Override
    void close();
}
