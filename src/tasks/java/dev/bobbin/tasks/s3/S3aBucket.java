package dev.bobbin.tasks.s3;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.security.UserGroupInformation;

/** The far side of {@link BridgedS3}: here, Hadoop's classes are those that S3A was built for. */
public final class S3aBucket implements Bucket {
    private final FileSystem s3a = new S3AFileSystem();

    @Override
    public void connect(URI bucket, Map<String, String> settings) throws IOException {
        Configuration conf = new Configuration(false);
        conf.addResource("core-default.xml");
        settings.forEach(conf::set);
        // Without the node's own settings, which may call for Kerberos or LDAP. S3 needs neither.
        UserGroupInformation.setConfiguration(conf);
        // S3A buffers uploads there. Later, Hadoop would look for its class through the caller's class loader.
        FileSystem.getLocal(conf);
        s3a.initialize(bucket, conf);
    }

    @Override
    public Entry status(URI path) throws IOException {
        return entryOf(s3a.getFileStatus(new Path(path)));
    }

    @Override
    public List<Entry> list(URI path) throws IOException {
        return Stream.of(s3a.listStatus(new Path(path))).map(S3aBucket::entryOf).collect(Collectors.toList());
    }

    @Override
    public Reading open(URI path) throws IOException {
        FSDataInputStream in = s3a.open(new Path(path));
        return new Reading() {
            @Override
            public InputStream bytes() {
                return in;
            }

            @Override
            public void seek(long position) throws IOException {
                in.seek(position);
            }

            @Override
            public long position() throws IOException {
                return in.getPos();
            }
        };
    }

    @Override
    public OutputStream create(URI path, boolean overwrite) throws IOException {
        return s3a.create(new Path(path), overwrite);
    }

    @Override
    public boolean rename(URI from, URI to) throws IOException {
        return s3a.rename(new Path(from), new Path(to));
    }

    @Override
    public boolean delete(URI path, boolean recursive) throws IOException {
        return s3a.delete(new Path(path), recursive);
    }

    @Override
    public boolean makeFolders(URI path) throws IOException {
        return s3a.mkdirs(new Path(path));
    }

    @Override
    public void close() throws IOException {
        s3a.close();
    }

    private static Entry entryOf(FileStatus file) {
        return new Entry(
                file.getPath().toUri(),
                file.getLen(),
                file.isDirectory(),
                file.getBlockSize(),
                file.getModificationTime());
    }
}
