package dev.bobbin.jobtype.wordcount.counting;

import dev.bobbin.tasks.text.read.TextFile;
import org.apache.hadoop.fs.FileStatus;

/**
 * A file to count.
 *
 * @param name as shown to the user
 * @param globbedPath what {@code include} and {@code exclude} are matched against, with a member's path after it
 * @param file where tasks read it, which may be a staged copy; a {@code LocatedFileStatus} gives them data locality
 * @param offset where the input's {@code file.getLen()} bytes start, if several small inputs are packed into one file
 */
public record CountingInput(String name, String globbedPath, FileStatus file, long offset) {
    public CountingInput(String name, FileStatus file) {
        this(name, file, TextFile.WHOLE_FILE);
    }

    public CountingInput(String name, FileStatus file, long offset) {
        this(name, name, file, offset);
    }

    public CountingInput globbedAs(String path) {
        return new CountingInput(name, path, file, offset);
    }
}
