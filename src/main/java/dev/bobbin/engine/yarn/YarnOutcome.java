package dev.bobbin.engine.yarn;

import dev.bobbin.engine.Diagnosis;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.jobtype.AttemptContext;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.Outcome;
import dev.bobbin.tasks.attempt.Applications;
import dev.bobbin.tasks.attempt.AttemptFolder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.ipc.RetriableException;
import org.apache.hadoop.mapreduce.v2.jobhistory.JHAdminConfig;

/** How an attempt's applications ended. YARN's final status is the verdict; only where it has forgotten does history stand in. */
final class YarnOutcome {
    private final AttemptFolder folder;
    private final List<FileStatus> historyFiles;
    private final boolean onlyOnce;

    YarnOutcome(AttemptContext attempt) throws IOException {
        this.folder = attempt.folder();
        this.historyFiles = Applications.historyFiles(folder);
        this.onlyOnce = attempt.job().request().maxAttempts() == 1;
    }

    Conclusion of(String applicationId, RunStatus end) throws IOException {
        if (end.state() == RunStatus.State.RUNNING) {
            throw new RetriableException(applicationId + " is still running");
        }
        if (end.state() == RunStatus.State.KILLED) {
            return Conclusion.failed(Failure.permanent(new JobError(
                    ErrorCode.CANCELLED,
                    applicationId + " was killed in YARN: " + end.diagnostics().strip()
                            + " Rerun the job to start it again.")));
        }
        Optional<Path> file = Applications.historyOf(applicationId, historyFiles);
        History history = file.isEmpty() ? null : History.parse(folder.fileSystem(), file.get());
        if (end.state() != RunStatus.State.FAILED && history != null && history.succeeded()) {
            return Conclusion.succeeded(Outcome.ofCounters(history.counters()));
        }
        if (end.state() == RunStatus.State.FAILED || history != null) {
            return Conclusion.failed(
                    Diagnosis.of(folder, history == null ? "" : history.taskError(), end.diagnostics()));
        }
        if (end.state() == RunStatus.State.SUCCEEDED) {
            return Conclusion.failed(new Failure(
                    new JobError(
                            ErrorCode.OUTCOME_UNKNOWN,
                            applicationId + " succeeded, but its master left no history file in " + folder.path()
                                    + ". The file system may have been away. If it keeps happening, check that the nodes' mapred-site.xml does not make "
                                    + JHAdminConfig.MR_HISTORY_INTERMEDIATE_DONE_DIR + " final."),
                    Failure.Kind.PASSING,
                    ""));
        }
        JobError unknown = new JobError(
                ErrorCode.OUTCOME_UNKNOWN,
                "YARN has no record of how " + applicationId + " ended, most likely because the ResourceManager"
                        + " restarted. Check the job's output, then rerun it with 'force'.");
        return Conclusion.failed(
                new Failure(unknown, onlyOnce ? Failure.Kind.PERMANENT : Failure.Kind.INTERRUPTED, ""));
    }

    /** The work of an application that started others is theirs: their counters, and their first failure. */
    Conclusion withChildren(Conclusion parent, Map<String, RunStatus> children) throws IOException {
        Map<String, Long> counters = new TreeMap<>();
        Failure failure = parent.failure();
        for (Map.Entry<String, RunStatus> child : children.entrySet()) {
            // A child need not be MapReduce, and then has no history.
            if (child.getValue().state() == RunStatus.State.SUCCEEDED
                    && Applications.historyOf(child.getKey(), historyFiles).isEmpty()) {
                continue;
            }
            Conclusion ended = of(child.getKey(), child.getValue());
            ended.outcome().counters().forEach((name, value) -> counters.merge(name, value, Long::sum));
            Failure own = ended.failure();
            if (failure == null && own != null) {
                ErrorCode code = own.error().code() == ErrorCode.OUTCOME_UNKNOWN
                        ? ErrorCode.OUTCOME_UNKNOWN
                        : ErrorCode.TASK_FAILED;
                failure = new Failure(
                        new JobError(
                                code,
                                "Its job " + child.getKey() + " did not succeed. "
                                        + own.error().message()),
                        own.kind(),
                        own.log());
            }
        }
        return new Conclusion(Outcome.ofCounters(counters).withChildren(children.keySet()), failure);
    }
}
