package dev.bobbin.jobtype;

import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/**
 * Puts right what an attempt left half done, before its folder and its scratch folders are deleted. Implementations
 * are beans. Each sees the folder of every ended attempt, whatever its job type, because the job may be forgotten.
 */
public interface CleanUpHook {
    /** Whether {@link #settle} needs this entry of the folder, which must hold no secret. All others are deleted first. */
    boolean needs(String name);

    /**
     * Runs as the attempt's Hadoop user, perhaps more than once, and perhaps beside a publisher that has not noticed
     * the attempt's end. If it throws, the scratch folders and what it needs are kept, and it is called again.
     */
    void settle(AttemptFolder folder, Configuration conf) throws IOException;
}
