package dev.bobbin.engine.yarn;

import static java.util.Objects.requireNonNullElse;

import dev.bobbin.cluster.yarn.CounterNames;
import dev.bobbin.tasks.attempt.Applications;
import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.jobhistory.EventReader;
import org.apache.hadoop.mapreduce.jobhistory.EventType;
import org.apache.hadoop.mapreduce.jobhistory.HistoryEvent;
import org.apache.hadoop.mapreduce.jobhistory.JobFinishedEvent;
import org.apache.hadoop.mapreduce.jobhistory.TaskAttemptUnsuccessfulCompletionEvent;
import org.apache.hadoop.mapreduce.v2.jobhistory.JHAdminConfig;

/**
 * What an application master wrote down at its end. It goes to the attempt's own folder, so no history server is
 * needed.
 *
 * @param taskError the first failed task's diagnostics, or empty
 */
public record History(boolean succeeded, Map<String, Long> counters, String taskError) {
    static void directTo(AttemptFolder folder, Configuration jobConf) {
        jobConf.set(
                JHAdminConfig.MR_HISTORY_INTERMEDIATE_DONE_DIR,
                folder.resolve(Applications.HISTORY).toString());
        jobConf.setBoolean(MRJobConfig.MR_AM_CREATE_JH_INTERMEDIATE_BASE_DIR, true);
    }

    /** Event by event, so that memory does not grow with the number of tasks. */
    static History parse(FileSystem fs, Path file) throws IOException {
        String taskError = "";
        try (EventReader events = new EventReader(fs, file)) {
            for (HistoryEvent event = events.getNextEvent(); event != null; event = events.getNextEvent()) {
                if (event instanceof JobFinishedEvent finished) {
                    return new History(true, CounterNames.flatten(finished.getTotalCounters()), "");
                }
                if (taskError.isEmpty()
                        && event instanceof TaskAttemptUnsuccessfulCompletionEvent attempt
                        && isFailure(event)) {
                    taskError = requireNonNullElse(attempt.getError(), "");
                }
            }
        }
        return new History(false, Map.of(), taskError);
    }

    private static boolean isFailure(HistoryEvent event) {
        return event.getEventType() == EventType.MAP_ATTEMPT_FAILED
                || event.getEventType() == EventType.REDUCE_ATTEMPT_FAILED;
    }
}
