package dev.bobbin.engine.yarn;

import dev.bobbin.cluster.yarn.CounterNames;
import dev.bobbin.tasks.attempt.Applications;
import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.jobhistory.EventReader;
import org.apache.hadoop.mapreduce.jobhistory.HistoryEvent;
import org.apache.hadoop.mapreduce.jobhistory.JobFinishedEvent;
import org.apache.hadoop.mapreduce.v2.jobhistory.JHAdminConfig;
import org.jspecify.annotations.Nullable;

/**
 * What an application master wrote down at its end. It goes to the attempt's own folder, so no history server is
 * needed.
 *
 * @param taskError the diagnostics of the task that failed the job, or empty
 * @param failedIn where that task's last attempt ran
 */
public record History(
        boolean succeeded,
        Map<String, Long> counters,
        String taskError,
        @Nullable Place failedIn) {
    /** A container, and its NodeManager as {@code HOST:PORT}. */
    public record Place(String containerId, String nodeId) {}

    static void directTo(AttemptFolder folder, Configuration jobConf) {
        jobConf.set(
                JHAdminConfig.MR_HISTORY_INTERMEDIATE_DONE_DIR,
                folder.resolve(Applications.HISTORY).toString());
        jobConf.setBoolean(MRJobConfig.MR_AM_CREATE_JH_INTERMEDIATE_BASE_DIR, true);
    }

    /** Event by event, so that memory does not grow with the number of tasks. */
    static History parse(FileSystem fs, Path file) throws IOException {
        FailedTasks tasks = new FailedTasks();
        Optional<History> failure = Optional.empty();
        try (EventReader events = new EventReader(fs, file)) {
            for (HistoryEvent event = events.getNextEvent(); event != null; event = events.getNextEvent()) {
                if (event instanceof JobFinishedEvent finished) {
                    return new History(true, CounterNames.flatten(finished.getTotalCounters()), "", null);
                }
                failure = failure.isPresent() ? failure : tasks.see(event);
            }
        }
        return failure.orElseGet(tasks::firstUnrecovered);
    }
}
