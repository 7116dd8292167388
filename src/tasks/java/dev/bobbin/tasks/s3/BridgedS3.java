package dev.bobbin.tasks.s3;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/** S3 for nodes whose Hadoop does not match the S3A that Bobbin ships. It passes each call on to {@link OwnHadoop}. */
public final class BridgedS3 extends FileSystem {
    private URI root = URI.create("s3a:///");
    private Path workingFolder = new Path("/");
    private @Nullable Bucket bucket;

    private interface Call<T> {
        T on(Bucket bucket) throws IOException;
    }

    @Override
    public void initialize(URI name, Configuration conf) throws IOException {
        super.initialize(name, conf);
        setConf(conf);
        root = URI.create(name.getScheme() + "://" + name.getAuthority());
        bucket = OwnHadoop.connect(root, BucketSettings.of(root.getAuthority(), conf), conf.getClassLoader());
    }

    @Override
    public String getScheme() {
        return root.getScheme();
    }

    @Override
    public URI getUri() {
        return root;
    }

    /** S3 has no delegation tokens, and a bucket's name is no host to look up. */
    @Override
    public @Nullable String getCanonicalServiceName() {
        return null;
    }

    @Override
    public Path getWorkingDirectory() {
        return workingFolder.makeQualified(root, workingFolder);
    }

    @Override
    public void setWorkingDirectory(Path folder) {
        workingFolder = new Path(workingFolder, folder);
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return statusOf(call(s3 -> s3.status(uriOf(path))));
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        return call(s3 -> s3.list(uriOf(path))).stream()
                .map(BridgedS3::statusOf)
                .toArray(FileStatus[]::new);
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        return new FSDataInputStream(new Seeking(call(s3 -> s3.open(uriOf(path)))));
    }

    @Override
    public FSDataOutputStream create(
            Path path,
            FsPermission permission,
            boolean overwrite,
            int bufferSize,
            short replication,
            long blockSize,
            Progressable progress)
            throws IOException {
        return new FSDataOutputStream(call(s3 -> s3.create(uriOf(path), overwrite)), statistics);
    }

    @Override
    public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) {
        throw new UnsupportedOperationException("S3 cannot append");
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        return call(s3 -> s3.rename(uriOf(from), uriOf(to)));
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        return call(s3 -> s3.delete(uriOf(path), recursive));
    }

    @Override
    public boolean mkdirs(Path path, FsPermission permission) throws IOException {
        return call(s3 -> s3.makeFolders(uriOf(path)));
    }

    @Override
    public void close() throws IOException {
        try (Bucket open = bucket) {
            super.close();
        }
    }

    private URI uriOf(Path path) {
        return makeQualified(path).toUri();
    }

    /** The other Hadoop's exceptions are other classes, and callers catch this one by its class. */
    private <T> T call(Call<T> call) throws IOException {
        try {
            return call.on(requireNonNull(bucket));
        } catch (IOException e) {
            throw e.getClass().getName().equals(FileAlreadyExistsException.class.getName())
                    ? new FileAlreadyExistsException(e.getMessage())
                    : e;
        }
    }

    private static FileStatus statusOf(Bucket.Entry entry) {
        return new FileStatus(entry.length, entry.isFolder, 1, entry.blockSize, entry.modified, new Path(entry.path));
    }

    private static final class Seeking extends FSInputStream {
        private final Bucket.Reading object;

        Seeking(Bucket.Reading object) {
            this.object = object;
        }

        @Override
        public int read() throws IOException {
            return object.bytes().read();
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            return object.bytes().read(buffer, offset, length);
        }

        @Override
        public void seek(long position) throws IOException {
            object.seek(position);
        }

        @Override
        public long getPos() throws IOException {
            return object.position();
        }

        @Override
        public boolean seekToNewSource(long position) {
            return false;
        }

        @Override
        public void close() throws IOException {
            object.bytes().close();
        }
    }
}
