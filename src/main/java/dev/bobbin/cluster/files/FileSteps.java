package dev.bobbin.cluster.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/**
 * Single steps on file systems, of which publishing is made. Unlike Hadoop's usual calls, none replaces anything and
 * only {@link #createFolders} creates parents. So a step that a paused replica takes late fails, instead of bringing
 * back a folder that has been deleted. S3 has no parents, and guarantees none of this.
 */
public interface FileSteps {
    static FileSteps on(Configuration conf) {
        return new HadoopFileSteps(conf);
    }

    Optional<FileStatus> status(Location location) throws IOException;

    /** What a folder holds, sorted by name; nothing if it does not exist. */
    List<FileStatus> list(Location folder) throws IOException;

    /** Fails unless the service's user may create files in an existing folder, as far as can be told beforehand. */
    void checkWritable(Location folder) throws IOException;

    InputStream open(Location file) throws IOException;

    /** Fails if the file exists or its folder does not. */
    OutputStream create(Location file) throws IOException;

    /** Fails if the parent does not exist, but not if the folder does. */
    void createFolder(Location folder) throws IOException;

    void createFolders(Location folder) throws IOException;

    /** Atomic. Fails if the destination exists or its folder does not. */
    void rename(Location from, Location to) throws IOException;

    /** Deletes a file or a whole folder, if it exists. */
    void delete(Location location) throws IOException;

    /** Begins an S3 object that stays invisible until it is completed, and returns the upload's id. */
    String startUpload(Location object) throws IOException;

    /** Sends an upload's whole content, and returns the receipts for its parts. */
    List<byte[]> sendUpload(Location object, String uploadId, InputStream content) throws IOException;

    /** Atomically creates or replaces the object. Fails if the upload was aborted. */
    void completeUpload(Location object, String uploadId, List<byte[]> receipts) throws IOException;

    /** Does nothing if the upload has ended. */
    void abortUpload(Location object, String uploadId) throws IOException;
}
