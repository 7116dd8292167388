package dev.bobbin.jobtype.jar;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.hash.Hashing;
import dev.bobbin.cluster.Hadoop;
import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.cluster.files.WholeFiles;
import dev.bobbin.model.ErrorCode;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Copies of users' files on the cluster's own file system, which every node can read. An entry is a folder named after
 * the source and its version; the folder's time says until when a job may need it.
 */
@Singleton
public final class ArtifactCache {
    private static final FsPermission OWNER_ONLY = FsPermission.createImmutable((short) 0700);
    private static final Duration EVICTION_INTERVAL = Duration.ofHours(1);

    private final Hadoop hadoop;
    private final Duration retention;
    // One for each entry of each user, so that a copy that hangs holds up nobody else's.
    private final LoadingCache<String, Lock> locks =
            CacheBuilder.newBuilder().weakValues().build(CacheLoader.from(() -> new ReentrantLock()));
    private final Map<Path, Instant> nextEvictions = new HashMap<>();

    ArtifactCache(Hadoop hadoop, JarSettings settings) {
        this.hadoop = hadoop;
        this.retention = settings.cacheRetention();
    }

    /** The source is read only if this version of it is not in the cache. */
    URI copyOf(Location source, String ending, Instant neededUntil) throws IOException {
        String version = versionOf(source);
        return entry(source + "\n" + version, ending, neededUntil, out -> download(source, version, out));
    }

    /** The content is written only if the cache has nothing of this identity. */
    public URI entry(String identity, String ending, Instant neededUntil, WholeFiles.Content content)
            throws IOException {
        String key = Hashing.sha256().hashString(identity, UTF_8).toString().substring(0, 40);
        Path entry = new Path(root(), key);
        Path copy = new Path(entry, key + ending);
        FileSystem fs = entry.getFileSystem(hadoop.conf());
        Lock lock = lockOf(entry);
        lock.lock();
        try {
            fs.mkdirs(entry, OWNER_ONLY);
            long promised = fs.getFileStatus(entry).getModificationTime();
            WholeFiles.createIfMissing(fs, copy, content);
            fs.setTimes(entry, Math.max(promised, neededUntil.toEpochMilli()), -1);
        } finally {
            lock.unlock();
        }
        return copy.toUri();
    }

    void evictUnused() throws IOException {
        if (isEvictionDue(root())) {
            evictUnusedSince(Instant.now().minus(retention));
        }
    }

    void evictUnusedSince(Instant time) throws IOException {
        FileSystem fs = root().getFileSystem(hadoop.conf());
        for (FileStatus entry : fs.listStatus(root())) {
            Lock lock = lockOf(entry.getPath());
            if (entry.getModificationTime() < time.toEpochMilli() && lock.tryLock()) {
                try {
                    // A job may have claimed it since the listing.
                    if (fs.getFileStatus(entry.getPath()).getModificationTime() < time.toEpochMilli()) {
                        fs.delete(entry.getPath(), true);
                    }
                } finally {
                    lock.unlock();
                }
            }
        }
    }

    private Lock lockOf(Path entry) {
        return locks.getUnchecked(entry.toUri().getPath());
    }

    private synchronized boolean isEvictionDue(Path root) {
        Instant now = Instant.now();
        boolean due = now.isAfter(nextEvictions.getOrDefault(root, Instant.MIN));
        if (due) {
            nextEvictions.put(root, now.plus(EVICTION_INTERVAL));
        }
        return due;
    }

    private void download(Location source, String version, OutputStream out) throws IOException {
        try (InputStream in = FileFaults.explain(
                source, ErrorCode.INPUT_NOT_FOUND, () -> fileSystemOf(source).open(source.toPath()))) {
            in.transferTo(out);
        }
        if (!versionOf(source).equals(version)) {
            throw new IOException(source + " changed while it was being copied");
        }
    }

    private String versionOf(Location source) throws IOException {
        FileStatus status = FileFaults.explain(
                source, ErrorCode.INPUT_NOT_FOUND, () -> fileSystemOf(source).getFileStatus(source.toPath()));
        return status.getLen() + " " + status.getModificationTime() + rewriteMark(source, status);
    }

    /** Tells two versions of one size and time apart: S3's times are whole seconds, and a copy can keep an old time. */
    private static String rewriteMark(Location source, FileStatus status) throws IOException {
        if (status instanceof EtagSource tagged) {
            return " " + tagged.getEtag();
        }
        if (status instanceof HdfsFileStatus onHdfs) {
            return " " + onHdfs.getFileId();
        }
        return source.isLocal()
                        && FileSystems.getDefault()
                                .supportedFileAttributeViews()
                                .contains("unix")
                ? " " + Files.getAttribute(source.toFile(), "unix:ctime")
                : "";
    }

    private FileSystem fileSystemOf(Location source) throws IOException {
        return source.toPath().getFileSystem(hadoop.conf());
    }

    /** Each Hadoop user has a cache that only it can write. */
    private Path root() throws IOException {
        return new Path(
                hadoop.workFolder(),
                "cache/" + UserGroupInformation.getCurrentUser().getShortUserName());
    }
}
