package dev.bobbin.jobtype.listing;

import dev.bobbin.cluster.files.Location;
import org.apache.hadoop.fs.FileStatus;

/**
 * A file or a folder that an input leads to.
 *
 * @param shown the path by which it was reached
 * @param real where it is, with symbolic links followed
 */
public record ListedPath(Location shown, Location real, FileStatus status) {}
