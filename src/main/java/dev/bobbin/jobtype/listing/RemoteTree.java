package dev.bobbin.jobtype.listing;

import dev.bobbin.cluster.files.FileFaults;
import dev.bobbin.cluster.files.Location;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.tasks.names.HiddenNames;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;

/** HDFS, S3 and Hadoop's other file systems. Listings can bring block locations along, so that no file costs a call. */
final class RemoteTree implements Tree {
    private final Configuration conf;
    private final boolean locating;
    private final Map<List<String>, String[]> hostLists = new HashMap<>();

    RemoteTree(Configuration conf, boolean locating) {
        this.locating = locating;
        this.conf = conf;
    }

    @Override
    public Optional<ListedPath> find(Location location) throws IOException {
        try {
            FileSystem fs = fs(location);
            FileStatus status = fs.getFileStatus(location.toPath());
            if (locating && status.isFile() && status.getLen() > status.getBlockSize()) {
                status = new LocatedFileStatus(status, fs.getFileBlockLocations(status, 0, status.getLen()));
            }
            return Optional.of(entry(location, status));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        } catch (IllegalArgumentException e) {
            if (FileFaults.isIllegalName(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public List<ListedPath> children(ListedPath folder, Predicate<String> wanted) throws IOException {
        Location parent = folder.real();
        FileSystem fs = fs(parent);
        return collect(
                parent,
                locating ? fs.listLocatedStatus(parent.toPath()) : fs.listStatusIterator(parent.toPath()),
                wanted);
    }

    @Override
    public List<ListedPath> below(ListedPath folder, Predicate<String> wanted) throws IOException {
        Location parent = folder.real();
        if (!parent.isS3()) {
            return Tree.super.below(folder, wanted);
        }
        // S3 lists a whole tree by the thousand, where walking it would take a call for each folder.
        return collect(parent, fs(parent).listFiles(parent.toPath(), true), name -> !HiddenNames.isHidden(name));
    }

    private List<ListedPath> collect(
            Location parent, RemoteIterator<? extends FileStatus> listing, Predicate<String> wanted)
            throws IOException {
        List<ListedPath> entries = new ArrayList<>();
        while (listing.hasNext()) {
            FileStatus status = listing.next();
            List<String> names = Location.of(status.getPath()).names();
            List<String> relative = names.subList(parent.names().size(), names.size());
            if (relative.stream().allMatch(wanted)) {
                Location location = parent;
                for (String name : relative) {
                    location = location.child(name);
                }
                entries.add(entry(location, status));
            }
        }
        return entries;
    }

    /** Keeps only what planning reads: HDFS's own status holds kilobytes about each file's DataNodes. */
    private ListedPath entry(Location location, FileStatus status) throws IOException {
        if (status.isSymlink()) {
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    Texts.quote(location) + " is a symbolic link, which Bobbin follows only on the service's disk."
                            + " Name the path that it leads to.");
        }
        FileStatus brief = new FileStatus(
                status.getLen(),
                status.isDirectory(),
                status.getReplication(),
                status.getBlockSize(),
                status.getModificationTime(),
                location.toPath());
        if (!locating || !(status instanceof LocatedFileStatus located) || located.getBlockLocations() == null) {
            return new ListedPath(location, location, brief);
        }
        List<BlockLocation> blocks = new ArrayList<>();
        for (BlockLocation block : located.getBlockLocations()) {
            String[] hosts = hostLists.computeIfAbsent(List.of(block.getHosts()), list -> list.toArray(String[]::new));
            blocks.add(new BlockLocation(null, hosts, block.getOffset(), block.getLength()));
        }
        return new ListedPath(location, location, new LocatedFileStatus(brief, blocks.toArray(BlockLocation[]::new)));
    }

    private FileSystem fs(Location location) throws IOException {
        return location.toPath().getFileSystem(conf);
    }
}
