package dev.bobbin.engine.yarn;

import dev.bobbin.tasks.attempt.Applications;
import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.mapreduce.v2.jobhistory.JobHistoryUtils;
import org.apache.hadoop.security.AccessControlException;
import org.jboss.logging.Logger;

/** Passes an ended attempt's history on to the cluster's history server, if it has one, so that YARN's links work. */
public final class HistoryHandOver {
    private static final Logger LOG = Logger.getLogger(HistoryHandOver.class);

    private HistoryHandOver() {}

    /** A refusal is only logged, so that it cannot keep the attempt's folder from being deleted. */
    public static void from(AttemptFolder folder, Configuration cluster) {
        try {
            List<FileStatus> files = new ArrayList<>(Applications.historyFiles(folder));
            if (files.isEmpty() || !hasHistoryServer(cluster)) {
                return;
            }
            Path inbox = new Path(JobHistoryUtils.getHistoryIntermediateDoneDirForUser(cluster));
            FileSystem fs = inbox.getFileSystem(cluster);
            FsPermission shared = JobHistoryUtils.getConfiguredHistoryIntermediateUserDoneDirPermissions(cluster);
            if (!fs.exists(inbox)) {
                FileSystem.mkdirs(fs, inbox, shared);
            }
            // The server takes a job as soon as it sees the .jhist file.
            files.sort(Comparator.comparing(file -> file.getPath().getName().endsWith(".jhist")));
            for (FileStatus file : files) {
                // A copy, as a master makes it: a rename cannot leave an encryption zone, and would keep the group of
                // the user's home, where the server reads through the group of its own folder.
                Path partial = new Path(inbox, file.getPath().getName() + "_tmp");
                FileUtil.copy(folder.fileSystem(), file, fs, partial, false, true, cluster);
                fs.setPermission(partial, shared);
                if (!fs.rename(partial, new Path(inbox, file.getPath().getName()))) {
                    fs.delete(partial, false);
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            LOG.debugf(e, "The history in %s was not handed over", folder.path());
        }
    }

    /** Only a history server makes its "done" folder, and it may keep other users from looking at that. */
    private static boolean hasHistoryServer(Configuration cluster) throws IOException {
        Path done = new Path(JobHistoryUtils.getConfiguredHistoryServerDoneDirPrefix(cluster));
        try {
            return done.getFileSystem(cluster).exists(done);
        } catch (AccessControlException hidden) {
            return true;
        }
    }
}
