package dev.bobbin.engine.yarn;

import dev.bobbin.engine.Diagnosis;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.Failure;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Outcome;
import java.io.IOException;
import org.apache.hadoop.ipc.RetriableException;
import org.apache.hadoop.mapreduce.v2.jobhistory.JHAdminConfig;

/** How an attempt's applications ended. YARN's final status decides; only where it has forgotten does history stand in. */
public record YarnConclusion(ApplicationFiles files, JobState job) {
    /** For an application that need not be MapReduce, and so may succeed without a history. */
    public Conclusion ofAnyKind(String applicationId, RunStatus end) throws IOException {
        return of(applicationId, end, false);
    }

    Conclusion of(String applicationId, RunStatus end) throws IOException {
        return of(applicationId, end, true);
    }

    private Conclusion of(String applicationId, RunStatus end, boolean needsHistory) throws IOException {
        if (end.state() == RunStatus.State.RUNNING) {
            throw new RetriableException(applicationId + " is still running");
        }
        if (end.state() == RunStatus.State.KILLED) {
            return Conclusion.failed(Failure.permanent(new JobError(
                    ErrorCode.CANCELLED,
                    applicationId + " was killed in YARN: " + end.diagnostics().strip()
                            + " Rerun the job to start it again.")));
        }
        History history = files.history(applicationId).orElse(null);
        if (end.state() != RunStatus.State.FAILED && history != null && history.succeeded()) {
            return Conclusion.succeeded(Outcome.ofCounters(history.counters()));
        }
        if (end.state() == RunStatus.State.FAILED || history != null) {
            return Conclusion.failed(Diagnosis.ofRun(
                    files.taskFailure(), history == null ? "" : history.taskError(), end.diagnostics()));
        }
        if (end.state() == RunStatus.State.SUCCEEDED && !needsHistory) {
            return Conclusion.succeeded(Outcome.NONE);
        }
        if (end.state() == RunStatus.State.SUCCEEDED) {
            return Conclusion.failed(new Failure(
                    new JobError(
                            ErrorCode.OUTCOME_UNKNOWN,
                            applicationId + " succeeded, but its master left no history file in " + files.location()
                                    + ". The file system may have been away. If it keeps happening, check that the nodes' mapred-site.xml does not make "
                                    + JHAdminConfig.MR_HISTORY_INTERMEDIATE_DONE_DIR + " final."),
                    Failure.Kind.PASSING,
                    ""));
        }
        JobError unknown = new JobError(
                ErrorCode.OUTCOME_UNKNOWN,
                "YARN has no record of how " + applicationId + " ended, most likely because the ResourceManager"
                        + " restarted. Check the job's output, then rerun it with 'force'.");
        boolean onlyOnce = job.request().maxAttempts() == 1;
        return Conclusion.failed(
                new Failure(unknown, onlyOnce ? Failure.Kind.PERMANENT : Failure.Kind.INTERRUPTED, ""));
    }
}
