package dev.bobbin.cluster.files;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The service's disk. Without its native library Hadoop's own local file system starts a {@code chmod} or {@code ls}
 * process for each file, leaves a {@code .crc} file beside each, and fails on names with a colon.
 */
public final class LocalDisk extends LocalFileSystem {
    public LocalDisk() {
        super(new Raw());
        setWriteChecksum(false);
        setVerifyChecksum(false);
    }

    /** Still asked for, so that a checksum left by other Hadoop tools goes when its file is replaced. */
    @Override
    public Path getChecksumFile(Path file) {
        return new Path(file.getParent(), new Path(null, null, "." + file.getName() + ".crc"));
    }

    @Override
    public FSDataInputStream open(Path file, int bufferSize) throws IOException {
        return fs.open(file, bufferSize);
    }

    private static final class Raw extends RawLocalFileSystem {
        private static final long BLOCK_SIZE = 32 << 20;

        @Override
        public FileStatus getFileStatus(Path path) throws IOException {
            File file = pathToFile(path);
            try {
                return new Status(
                        Files.readAttributes(file.toPath(), PosixFileAttributes.class),
                        getConf().getLong("fs.local.block.size", BLOCK_SIZE),
                        new Path("file", null, file.getPath()));
            } catch (IOException e) {
                if (e instanceof NoSuchFileException || !file.exists()) {
                    throw new FileNotFoundException("File " + path + " does not exist");
                }
                throw e;
            }
        }

        @Override
        public void setPermission(Path path, FsPermission permission) throws IOException {
            String mode = permission.getUserAction().SYMBOL
                    + permission.getGroupAction().SYMBOL
                    + permission.getOtherAction().SYMBOL;
            java.nio.file.Path file = pathToFile(path).toPath();
            // Hadoop sets the mode of all that it creates, which would clear a shared folder's set-group-id bit.
            if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file))
                    .equals(mode)) {
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
            }
        }
    }

    /** Looks up the names of owner and group only when asked, since that costs more than the rest. */
    private static final class Status extends FileStatus {
        private final transient PosixFileAttributes attributes;

        Status(PosixFileAttributes attributes, long blockSize, Path path) {
            super(
                    attributes.size(),
                    attributes.isDirectory(),
                    1,
                    blockSize,
                    attributes.lastModifiedTime().toMillis(),
                    attributes.lastAccessTime().toMillis(),
                    FsPermission.valueOf("-" + PosixFilePermissions.toString(attributes.permissions())),
                    null,
                    null,
                    path);
            this.attributes = attributes;
        }

        @Override
        public String getOwner() {
            return attributes.owner().getName();
        }

        @Override
        public String getGroup() {
            return attributes.group().getName();
        }
    }
}
