package dev.bobbin.tasks.launcher;

import dev.bobbin.tasks.attempt.Applications;
import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import java.util.Comparator;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.TIPStatus;
import org.apache.hadoop.mapred.TaskID;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryParser;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.jspecify.annotations.Nullable;

/** What a history server would tell a driver about a job of its own that has ended. */
final class FinishedChild {
    private final ApplicationReport report;
    private final AttemptFolder attempt;
    private JobHistoryParser.@Nullable JobInfo history;

    FinishedChild(ApplicationReport report, AttemptFolder attempt) {
        this.report = report;
        this.attempt = attempt;
    }

    JobStatus status() {
        FinalApplicationStatus end = report.getFinalApplicationStatus();
        JobStatus.State state = end == FinalApplicationStatus.SUCCEEDED
                ? JobStatus.State.SUCCEEDED
                : end == FinalApplicationStatus.KILLED ? JobStatus.State.KILLED : JobStatus.State.FAILED;
        return new Ended(report, state);
    }

    Counters counters() throws IOException {
        Counters total = history().getTotalCounters();
        return total == null ? new Counters() : total;
    }

    TaskReport[] taskReports(TaskType type) throws IOException {
        return history().getAllTasks().values().stream()
                .filter(task -> task.getTaskType() == type)
                .map(task -> new TaskReport(
                        TaskID.downgrade(task.getTaskId()),
                        1,
                        task.getTaskStatus(),
                        task.getError().isEmpty() ? new String[0] : new String[] {task.getError()},
                        "SUCCEEDED".equals(task.getTaskStatus()) ? TIPStatus.COMPLETE : TIPStatus.FAILED,
                        task.getStartTime(),
                        task.getFinishTime(),
                        task.getCounters() == null ? new Counters() : task.getCounters()))
                .sorted(Comparator.comparing(TaskReport::getTaskID))
                .toArray(TaskReport[]::new);
    }

    private synchronized JobHistoryParser.JobInfo history() throws IOException {
        if (history == null) {
            Optional<Path> file =
                    Applications.historyOf(report.getApplicationId().toString(), Applications.historyFiles(attempt));
            history = file.isPresent()
                    ? new JobHistoryParser(attempt.fileSystem(), file.get()).parse()
                    : new JobHistoryParser.JobInfo();
        }
        return history;
    }

    /** A subclass, because the setters are protected. */
    private static final class Ended extends JobStatus {
        Ended(ApplicationReport report, State state) {
            super(
                    TypeConverter.fromYarn(report.getApplicationId()),
                    1,
                    1,
                    1,
                    1,
                    state,
                    org.apache.hadoop.mapreduce.JobPriority.DEFAULT,
                    report.getUser(),
                    report.getName(),
                    report.getQueue(),
                    "",
                    report.getTrackingUrl());
            setStartTime(report.getStartTime());
            setFinishTime(report.getFinishTime());
            setFailureInfo(report.getDiagnostics());
        }
    }
}
