package dev.bobbin.tasks.ingest.mirror;

import java.io.IOException;
import java.io.OutputStream;
import java.util.OptionalLong;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** An output folder on HDFS, where each rename is one atomic call. */
final class HdfsMirror extends Mirror {
    private final DistributedFileSystem hdfs;

    HdfsMirror(FileSystem fs, Path root) {
        super(fs, root);
        this.hdfs = (DistributedFileSystem) fs;
    }

    /** Makes no folder: once an attempt's scratch folder is deleted, a task that outlives it can write no more. */
    @Override
    public OutputStream create(Path file, boolean durable) throws IOException {
        DistributedFileSystem.HdfsDataOutputStreamBuilder builder =
                hdfs.createFile(file).overwrite(true);
        return (durable ? builder.syncBlock() : builder).build();
    }

    @Override
    public boolean place(Path temporary, Path target) throws IOException {
        try {
            hdfs.rename(temporary, target, Options.Rename.NONE);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        }
    }

    @Override
    public void replace(Path temporary, Path target) throws IOException {
        hdfs.rename(temporary, target, Options.Rename.OVERWRITE);
    }

    @Override
    public boolean renamesAtomically() {
        return true;
    }

    @Override
    public OptionalLong joinableBlockSize(Path folder) throws IOException {
        FileStatus status = hdfs.getFileStatus(folder);
        return status.isEncrypted() || status.isErasureCoded()
                ? OptionalLong.empty()
                : OptionalLong.of(hdfs.getDefaultBlockSize(folder));
    }
}
