package dev.bobbin.compatibility.extra;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** The driver of {@code vault://STORE/PATH}, which is that path on this machine's disk. */
public final class VaultFileSystem extends RawLocalFileSystem {
    private URI store;

    @Override
    public void initialize(URI uri, Configuration conf) throws IOException {
        VaultLock.check(uri.getAuthority(), conf);
        store = uri.resolve("/");
        super.initialize(uri, conf);
    }

    @Override
    public String getScheme() {
        return "vault";
    }

    @Override
    public URI getUri() {
        return store == null ? super.getUri() : store;
    }

    /** The disk's own status reads its owner later, from a path that must then be a {@code file:} one. */
    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        FileStatus disk = super.getFileStatus(path);
        return new FileStatus(
                disk.getLen(), disk.isDirectory(), 1, disk.getBlockSize(), disk.getModificationTime(), disk.getPath());
    }
}
