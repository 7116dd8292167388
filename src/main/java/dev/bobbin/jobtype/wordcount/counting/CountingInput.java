package dev.bobbin.jobtype.wordcount.counting;

import org.apache.hadoop.fs.FileStatus;

/**
 * A file to count.
 *
 * @param name as shown to the user
 * @param file where tasks read it, which may be a staged copy; a {@code LocatedFileStatus} gives them data locality
 */
public record CountingInput(String name, FileStatus file) {}
