package dev.bobbin.tasks.ingest;

import java.nio.file.AccessDeniedException;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.security.AccessControlException;

/** Tells the output's refusals from its outages. */
public final class OutputFaults {
    // HDFS wraps some of its exceptions, and neither the local disk nor Hadoop 3.1 has a class for all of these.
    private static final Pattern REFUSAL = Pattern.compile(
            "(?i)QuotaExceeded|StorageCapacityExceeded|PathComponentTooLong|MaxDirectoryItemsExceeded|name too long|not a directory");

    private OutputFaults() {}

    public static boolean isPermanent(Throwable fault) {
        return fault instanceof AccessControlException
                || fault instanceof AccessDeniedException
                || isFileInTheWay(fault)
                || REFUSAL.matcher(firstLine(fault)).find();
    }

    static boolean isFileInTheWay(Throwable fault) {
        return fault instanceof FileAlreadyExistsException || fault instanceof ParentNotDirectoryException;
    }

    public static String describe(Throwable fault) {
        return "Cannot write to the output: " + firstLine(fault);
    }

    private static String firstLine(Throwable fault) {
        return fault.toString().split("\n", 2)[0];
    }
}
