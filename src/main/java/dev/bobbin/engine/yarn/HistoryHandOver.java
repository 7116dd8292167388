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
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.v2.jobhistory.JobHistoryUtils;
import org.jboss.logging.Logger;

/** Passes an ended attempt's history on to the cluster's history server, if it has one, so that YARN's links work. */
public final class HistoryHandOver {
    private static final Logger LOG = Logger.getLogger(HistoryHandOver.class);

    private HistoryHandOver() {}

    /** A refusal is only logged, so that it cannot keep the attempt's folder from being deleted. */
    public static void from(AttemptFolder folder, Configuration cluster) {
        try {
            List<FileStatus> files = new ArrayList<>(Applications.historyFiles(folder));
            FileSystem fs = folder.fileSystem();
            // Only a history server makes its "done" folder.
            if (files.isEmpty()
                    || !fs.exists(new Path(JobHistoryUtils.getConfiguredHistoryServerDoneDirPrefix(cluster)))) {
                return;
            }
            Path inbox = new Path(JobHistoryUtils.getHistoryIntermediateDoneDirForUser(cluster));
            if (!fs.exists(inbox)) {
                FileSystem.mkdirs(
                        fs, inbox, JobHistoryUtils.getConfiguredHistoryIntermediateUserDoneDirPermissions(cluster));
            }
            // The server takes a job as soon as it sees the .jhist file.
            files.sort(Comparator.comparing(file -> file.getPath().getName().endsWith(".jhist")));
            for (FileStatus file : files) {
                fs.rename(file.getPath(), new Path(inbox, file.getPath().getName()));
            }
        } catch (IOException | IllegalArgumentException e) {
            LOG.debugf(e, "The history in %s was not handed over", folder.path());
        }
    }
}
