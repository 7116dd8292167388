package dev.bobbin.tasks.attempt;

import dev.bobbin.tasks.protocol.Fields;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/** The folder through which the service and one attempt's tasks pass files. Names are relative, and Bobbin's own. */
public final class AttemptFolder {
    private static final String KEY = "bobbin.attempt.folder";

    private static final int MAX_SMALL_BYTES = 8 << 20;

    private final Path path;
    private final FileSystem fs;

    public AttemptFolder(Path path, Configuration conf) throws IOException {
        this.path = path;
        this.fs = path.getFileSystem(conf);
    }

    /** The folder of the attempt that a task belongs to. */
    public static AttemptFolder of(Configuration jobConf) throws IOException {
        return at(ConfText.get(jobConf, KEY), jobConf);
    }

    public static AttemptFolder at(String uri, Configuration conf) throws IOException {
        return new AttemptFolder(new Path(URI.create(uri)), conf);
    }

    public void announceIn(Configuration jobConf) {
        ConfText.set(jobConf, KEY, path.toUri().toString());
    }

    public Path path() {
        return path;
    }

    public FileSystem fileSystem() {
        return fs;
    }

    public Path resolve(String name) {
        return new Path(path, name);
    }

    /** Replaces the file; a crash can leave it short. */
    public void write(String name, byte[] content) throws IOException {
        try (OutputStream out = fs.create(resolve(name), true)) {
            out.write(content);
        }
    }

    /** Says whether this call made the file. Of several callers, on any machines, at most one does. */
    public boolean createOnce(String name, byte[] content) throws IOException {
        if (!fs.exists(path)) {
            return false;
        }
        try (OutputStream out = fs.create(resolve(name), false)) {
            out.write(content);
            return true;
        } catch (IOException e) {
            // HDFS has one exception for a file that exists, and another for one that is still open.
            if (e instanceof FileAlreadyExistsException || String.valueOf(e).contains("AlreadyBeingCreatedException")) {
                return false;
            }
            throw e;
        }
    }

    /** For a file that a user's driver can replace, so that it cannot fill the service's heap. */
    public byte[] readSmall(String name) throws IOException {
        if (fs.getFileStatus(resolve(name)).getLen() > MAX_SMALL_BYTES) {
            throw new IOException(resolve(name) + " is larger than any that Bobbin writes");
        }
        return read(name);
    }

    /** None, if there is no such file. */
    public Fields fieldsOf(String name) throws IOException {
        try {
            return Fields.parse(readSmall(name));
        } catch (FileNotFoundException e) {
            return new Fields();
        }
    }

    public byte[] read(String name) throws IOException {
        try (InputStream in = fs.open(resolve(name))) {
            ByteArrayOutputStream content = new ByteArrayOutputStream();
            IOUtils.copyBytes(in, content, 16 * 1024);
            return content.toByteArray();
        }
    }

    /** The sorted names, relative to this folder, of what a subfolder holds; none if it does not exist. */
    public List<String> list(String subfolder) throws IOException {
        try {
            return Arrays.stream(fs.listStatus(resolve(subfolder)))
                    .map(file -> subfolder + "/" + file.getPath().getName())
                    .sorted()
                    .collect(Collectors.toList());
        } catch (FileNotFoundException e) {
            return Collections.emptyList();
        }
    }
}
