package dev.bobbin.cluster.files;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.fs.s3a.UnknownStoreException;
import org.apache.hadoop.security.AccessControlException;

/** Separates the faults of a file system that a user can mend from those that may pass. */
public final class FileFaults {
    /** Calls to a file system. */
    public interface Calls<T> {
        T call() throws IOException;
    }

    private FileFaults() {}

    /**
     * Makes calls that concern a user's path, turning lasting faults into a {@link JobException} that names it.
     *
     * @param unusable the code for a path that cannot exist, such as one in a missing bucket
     */
    public static <T> T explain(Location location, ErrorCode unusable, Calls<T> calls) throws IOException {
        String path = Texts.quote(location);
        try {
            return calls.call();
        } catch (AccessControlException | AccessDeniedException e) {
            String reason = Texts.cap(Texts.firstLine(e.getMessage()), 500);
            throw new JobException(
                    ErrorCode.FORBIDDEN,
                    "The file system refused Bobbin access to " + path + " (" + reason
                            + "). Grant it to the job's Hadoop user, or use another path.",
                    e);
        } catch (UnknownStoreException e) {
            throw new JobException(unusable, "The bucket of " + path + " does not exist. Check its name.", e);
        } catch (UnsupportedFileSystemException e) {
            throw new JobException(unusable, "The service has no driver for " + path + ". Check the scheme.", e);
        } catch (IllegalArgumentException e) {
            if (e.getCause() instanceof UnknownHostException unreachable) {
                throw unreachable;
            }
            if (isIllegalName(e)) {
                throw new JobException(unusable, path + " cannot exist: HDFS forbids ':' in names. Check the path.", e);
            }
            throw e;
        }
    }

    /** Whether HDFS's client refused a name without asking the NameNode. */
    public static boolean isIllegalName(IllegalArgumentException fault) {
        return String.valueOf(fault.getMessage()).endsWith("is not a valid DFS filename.");
    }
}
