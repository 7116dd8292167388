package dev.bobbin.cluster.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.util.functional.FutureIO.awaitFuture;

import java.io.BufferedOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.AccessMode;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BBPartHandle;
import org.apache.hadoop.fs.BBUploadHandle;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.MultipartUploader;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.PartHandle;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UploadHandle;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Changes the service's disk through the JDK: Hadoop's local calls create parents, and copy when a rename fails. */
final class HadoopFileSteps implements FileSteps {
    private static final int BUFFER_SIZE = 64 << 10;

    private final Configuration conf;

    HadoopFileSteps(Configuration conf) {
        this.conf = conf;
    }

    @Override
    public Optional<FileStatus> status(Location location) throws IOException {
        try {
            return Optional.of(fs(location).getFileStatus(location.toPath()));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    @Override
    public List<FileStatus> list(Location folder) throws IOException {
        try {
            return Stream.of(fs(folder).listStatus(folder.toPath())).sorted().toList();
        } catch (FileNotFoundException e) {
            return List.of();
        }
    }

    @Override
    public void checkWritable(Location folder) throws IOException {
        if (folder.isLocal()) {
            folder.toFile().getFileSystem().provider().checkAccess(folder.toFile(), AccessMode.WRITE);
        } else if (fs(folder) instanceof DistributedFileSystem hdfs) {
            hdfs.access(folder.toPath(), FsAction.WRITE);
        }
    }

    @Override
    public InputStream open(Location file) throws IOException {
        return fs(file).open(file.toPath());
    }

    @Override
    public OutputStream create(Location file) throws IOException {
        if (file.isLocal()) {
            return new BufferedOutputStream(
                    Files.newOutputStream(file.toFile(), StandardOpenOption.CREATE_NEW), BUFFER_SIZE);
        }
        FileSystem fs = fs(file);
        Path path = file.toPath();
        return fs.createNonRecursive(
                path, false, BUFFER_SIZE, fs.getDefaultReplication(path), fs.getDefaultBlockSize(path), null);
    }

    @Override
    public void createFolder(Location folder) throws IOException {
        if (folder.isLocal()) {
            try {
                Files.createDirectory(folder.toFile());
            } catch (FileAlreadyExistsException e) {
                if (!Files.isDirectory(folder.toFile())) {
                    throw e;
                }
            }
        } else if (fs(folder) instanceof DistributedFileSystem hdfs) {
            hdfs.mkdir(folder.toPath(), FsPermission.getDirDefault());
        } else {
            fs(folder).getFileStatus(folder.parent().toPath());
            createFolders(folder);
        }
    }

    @Override
    public void createFolders(Location folder) throws IOException {
        if (folder.isLocal()) {
            Files.createDirectories(folder.toFile());
        } else if (!fs(folder).mkdirs(folder.toPath())) {
            throw new IOException("Could not create " + folder);
        }
    }

    @Override
    public void rename(Location from, Location to) throws IOException {
        if (from.isLocal()) {
            Files.move(from.toFile(), to.toFile());
        } else {
            FileUtil.rename(fs(from), from.toPath(), to.toPath(), Options.Rename.NONE);
        }
    }

    @Override
    public void delete(Location location) throws IOException {
        fs(location).delete(location.toPath(), true);
    }

    @Override
    public String startUpload(Location object) throws IOException {
        try (MultipartUploader uploader = uploader(object)) {
            return new String(awaitFuture(uploader.startUpload(object.toPath())).toByteArray(), UTF_8);
        }
    }

    @Override
    public List<byte[]> sendUpload(Location object, String uploadId, InputStream content) throws IOException {
        try (MultipartUploader uploader = uploader(object)) {
            return UploadParts.send(uploader, handle(uploadId), object.toPath(), content);
        }
    }

    @Override
    public void completeUpload(Location object, String uploadId, List<byte[]> receipts) throws IOException {
        Map<Integer, PartHandle> parts = new HashMap<>();
        receipts.forEach(receipt -> parts.put(parts.size() + 1, BBPartHandle.from(ByteBuffer.wrap(receipt))));
        try (MultipartUploader uploader = uploader(object)) {
            awaitFuture(uploader.complete(handle(uploadId), object.toPath(), parts));
        }
    }

    @Override
    public void abortUpload(Location object, String uploadId) throws IOException {
        try (MultipartUploader uploader = uploader(object)) {
            awaitFuture(uploader.abort(handle(uploadId), object.toPath()));
        } catch (FileNotFoundException ended) {
            // Completed or aborted before.
        }
    }

    private MultipartUploader uploader(Location object) throws IOException {
        return fs(object).createMultipartUploader(object.toPath()).build();
    }

    private static UploadHandle handle(String uploadId) {
        return BBUploadHandle.from(ByteBuffer.wrap(uploadId.getBytes(UTF_8)));
    }

    private FileSystem fs(Location location) throws IOException {
        return location.toPath().getFileSystem(conf);
    }
}
