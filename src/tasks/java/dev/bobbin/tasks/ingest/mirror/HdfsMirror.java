package dev.bobbin.tasks.ingest.mirror;

import static org.apache.hadoop.hdfs.client.HdfsClientConfigKeys.DFS_CLIENT_WRITE_PACKET_SIZE_DEFAULT;
import static org.apache.hadoop.hdfs.client.HdfsClientConfigKeys.DFS_CLIENT_WRITE_PACKET_SIZE_KEY;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys.Write;

/** An output folder on HDFS, where each rename is one atomic call. */
final class HdfsMirror extends Mirror {
    private static final int PACKET_FACTOR = 4;
    private static final int LARGE_PACKET = PACKET_FACTOR * DFS_CLIENT_WRITE_PACKET_SIZE_DEFAULT;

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

    /**
     * Larger packets need fewer system calls and acknowledgements. They take a client of their own, because the size is
     * a setting of the client, and even the smallest file allocates a whole packet. An operator's own size is kept.
     */
    @Override
    public Optional<Mirror> forLargeFiles() throws IOException {
        Configuration conf = new Configuration(hdfs.getConf());
        if (conf.getInt(DFS_CLIENT_WRITE_PACKET_SIZE_KEY, DFS_CLIENT_WRITE_PACKET_SIZE_DEFAULT)
                != DFS_CLIENT_WRITE_PACKET_SIZE_DEFAULT) {
            return Optional.empty();
        }
        int inFlight = conf.getInt(Write.MAX_PACKETS_IN_FLIGHT_KEY, Write.MAX_PACKETS_IN_FLIGHT_DEFAULT);
        conf.setInt(DFS_CLIENT_WRITE_PACKET_SIZE_KEY, LARGE_PACKET);
        // A stream holds no more bytes in memory than before.
        conf.setInt(Write.MAX_PACKETS_IN_FLIGHT_KEY, Math.max(2, inFlight / PACKET_FACTOR));
        return Optional.of(new HdfsMirror(FileSystem.newInstance(hdfs.getUri(), conf), root));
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
