package dev.bobbin.tasks.text.read;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Hadoop's local file system keeps .crc files beside users' files, and cannot name them when a name has a colon. */
public final class PlainFiles {
    private final Configuration conf;
    // Hadoop's own cache walks the stack to find the current user, which shows when files are small.
    private final Map<String, FileSystem> known = new ConcurrentHashMap<>();

    public PlainFiles(Configuration conf) {
        this.conf = conf;
    }

    FSDataInputStream open(Path file) throws IOException {
        String root = file.toUri().getScheme() + "://" + file.toUri().getAuthority();
        FileSystem fs = known.get(root);
        if (fs == null) {
            fs = fileSystemOf(file, conf);
            known.put(root, fs);
        }
        return fs.open(file);
    }

    public static FileSystem fileSystemOf(Path path, Configuration conf) throws IOException {
        FileSystem fs = path.getFileSystem(conf);
        return fs instanceof LocalFileSystem ? FileSystem.getLocal(conf).getRaw() : fs;
    }
}
