package dev.bobbin.tasks.ingest.mirror;

import dev.bobbin.tasks.ingest.remote.RemotePaths;
import dev.bobbin.tasks.protocol.Copy;
import dev.bobbin.tasks.protocol.TaskException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.io.IOUtils;

/**
 * An output folder, and the ways in which its file system makes a whole file appear. This class asks only for what
 * every Hadoop file system has; HDFS and the local disk have better ways.
 */
public class Mirror {
    private static final String OWN_FOLDER = "_bobbin";

    /** Receives the entries of a folder. */
    public interface Visitor {
        void visit(FileStatus entry) throws IOException;
    }

    final FileSystem fs;
    final Path root;
    private final Set<Path> foldersMade = ConcurrentHashMap.newKeySet();

    Mirror(FileSystem fs, Path root) {
        this.fs = fs;
        this.root = root;
    }

    public static Mirror at(Path root, Configuration conf) throws IOException {
        FileSystem fs = root.getFileSystem(conf);
        if (fs instanceof DistributedFileSystem) {
            return new HdfsMirror(fs, root);
        }
        return "file".equals(fs.getUri().getScheme()) ? new DiskMirror(fs, root) : new Mirror(fs, root);
    }

    public FileSystem fileSystem() {
        return fs;
    }

    /** Holds manifests, receipts and temporary files. Hadoop's readers pass over a name with an underscore. */
    public Path ownFolder() {
        return new Path(root, OWN_FOLDER);
    }

    /** The path of a target, or of a folder of targets; the empty name is the output folder itself. */
    public Path resolve(String target) throws IOException {
        if (target.isEmpty()) {
            return root;
        }
        if (!Arrays.stream(target.split("/", -1)).allMatch(TargetNames::isPlain)) {
            throw new TaskException("FORBIDDEN", "The name '" + target + "' leads out of " + root + ".");
        }
        return new Path(root, new Path(null, null, target));
    }

    public Copy asCopy(String target, FileStatus stored) {
        long time = stored.getModificationTime();
        // S3 gives one object's time to the second, but some stores add milliseconds in their listings.
        return new Copy(target, stored.getLen(), isS3() ? time / 1000 * 1000 : time);
    }

    public Optional<Copy> copyAt(String target) throws IOException {
        return status(resolve(target)).filter(FileStatus::isFile).map(stored -> asCopy(target, stored));
    }

    public boolean holds(Copy copy) throws IOException {
        return copyAt(copy.target).equals(Optional.of(copy));
    }

    /** The files that these targets hold now, for one call to each folder. */
    public Map<String, Copy> copiesAt(Set<String> targets) throws IOException {
        Map<String, Copy> copies = new HashMap<>();
        for (Map.Entry<String, List<String>> folder : targets.stream()
                .collect(Collectors.groupingBy(RemotePaths::parent))
                .entrySet()) {
            if (folder.getValue().size() == 1) {
                copyAt(folder.getValue().get(0)).ifPresent(copy -> copies.put(copy.target, copy));
                continue;
            }
            list(resolve(folder.getKey()), stored -> {
                String target =
                        RemotePaths.join(folder.getKey(), stored.getPath().getName());
                if (stored.isFile() && targets.contains(target)) {
                    copies.put(target, asCopy(target, stored));
                }
            });
        }
        return copies;
    }

    public Optional<FileStatus> status(Path path) throws IOException {
        try {
            return Optional.of(fs.getFileStatus(path));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        } catch (IOException e) {
            rethrowUnlessBelowAFile(e);
            return Optional.empty();
        }
    }

    /** Visits nothing where there is no such folder. */
    public void list(Path folder, Visitor visitor) throws IOException {
        try {
            for (RemoteIterator<FileStatus> entries = fs.listStatusIterator(folder); entries.hasNext(); ) {
                FileStatus entry = entries.next();
                // Listing a file yields the file itself.
                if (entry.getPath().depth() > folder.depth()) {
                    visitor.visit(entry);
                }
            }
        } catch (FileNotFoundException e) {
            // Nothing has been copied there yet.
        } catch (IOException e) {
            rethrowUnlessBelowAFile(e);
        }
    }

    /** HDFS reports a file in the middle of a path as a lack of permission. */
    private static void rethrowUnlessBelowAFile(IOException fault) throws IOException {
        if (!String.valueOf(fault.getMessage()).contains("is not a directory")) {
            throw fault;
        }
    }

    public final void makeFolder(Path folder) throws IOException {
        if (!foldersMade.contains(folder)) {
            checkInside(folder);
            if (!fs.mkdirs(folder)) {
                throw new FileAlreadyExistsException("Cannot make the folder " + folder);
            }
            foldersMade.add(folder);
        }
    }

    void checkInside(Path folder) throws IOException {}

    /**
     * Starts a temporary file in a folder that exists.
     *
     * @param durable whether closing it must wait for the disks
     */
    public OutputStream create(Path file, boolean durable) throws IOException {
        return fs.create(file, true);
    }

    /** The same output through a new client that suits large files, if there is one. The caller closes its file system. */
    public Optional<Mirror> forLargeFiles() throws IOException {
        return Optional.empty();
    }

    /** Gives a temporary file its name, in a folder that exists; false if the name is taken. */
    public boolean place(Path temporary, Path target) throws IOException {
        if (!fs.exists(target) && fs.rename(temporary, target)) {
            return true;
        }
        if (!fs.exists(target)) {
            throw new IOException("Cannot rename " + temporary + " to " + target);
        }
        return false;
    }

    /** Readers see the old file or the new one, wherever the file system can do that. */
    public void replace(Path temporary, Path target) throws IOException {
        if (!isS3()) {
            // As Hadoop's own overwriting rename does it, which is not public before 3.3.
            fs.getFileStatus(temporary);
            if (status(target).filter(FileStatus::isDirectory).isPresent()) {
                throw new FileAlreadyExistsException(target + " is a folder");
            }
            fs.delete(target, false);
            if (!fs.rename(temporary, target)) {
                throw new IOException("Cannot rename " + temporary + " to " + target);
            }
            return;
        }
        // S3A cannot rename onto an object, but an upload replaces one in a single step.
        try (InputStream in = fs.open(temporary)) {
            FSDataOutputStream out = fs.create(target, true);
            try {
                IOUtils.copyBytes(in, out, 64 * 1024);
            } catch (IOException | RuntimeException e) {
                Uploads.abort(out);
                throw e;
            }
            out.close();
        }
        fs.delete(temporary, false);
    }

    private boolean isS3() {
        return "s3a".equals(fs.getUri().getScheme());
    }

    /** Whether a rename keeps a file's time, and cannot give one name to two files. On an object store it does neither. */
    public boolean renamesAtomically() {
        return false;
    }

    /** The block size, if files in this folder can be joined without copying them. */
    public OptionalLong joinableBlockSize(Path folder) throws IOException {
        return OptionalLong.empty();
    }
}
