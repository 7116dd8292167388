package dev.bobbin.tasks.text.read;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Hadoop's local file system keeps .crc files beside users' files, and cannot name them when a name has a colon. */
public final class PlainFiles {
    private PlainFiles() {}

    public static FileSystem fileSystemOf(Path path, Configuration conf) throws IOException {
        FileSystem fs = path.getFileSystem(conf);
        return fs instanceof LocalFileSystem ? FileSystem.getLocal(conf).getRaw() : fs;
    }
}
