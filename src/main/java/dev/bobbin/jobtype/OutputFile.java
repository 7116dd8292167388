package dev.bobbin.jobtype;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A file that a job has made, as it was when the job ended.
 *
 * @param name its path below the job's {@code outputPath}
 * @param modifiedTime absent where it was not recorded
 */
public record OutputFile(String name, long size, @Nullable Instant modifiedTime) {}
