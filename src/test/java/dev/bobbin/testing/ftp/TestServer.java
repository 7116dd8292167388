package dev.bobbin.testing.ftp;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** An FTP or SFTP server on loopback that serves a folder of this machine. */
public interface TestServer extends AutoCloseable {
    String USER = "bobbin";
    String PASSWORD = "marker-ftp-password";

    /** What an operator would put below {@code bobbin.servers.NAME}. */
    Map<String, String> settings();

    /** The served folder. */
    Path root();

    /** The path by which a client names a file or folder below {@link #root}. */
    default String remote(Path local) {
        return "/" + root().relativize(local);
    }

    default Map<String, String> settingsWith(String key, String value) {
        Map<String, String> changed = new HashMap<>(settings());
        changed.put(key, value);
        return changed;
    }

    @Override
    void close() throws IOException;
}
