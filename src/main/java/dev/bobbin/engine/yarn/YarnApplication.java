package dev.bobbin.engine.yarn;

import dev.bobbin.engine.Diagnosis;
import dev.bobbin.engine.RunStatus;
import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobException;
import dev.bobbin.model.Texts;
import dev.bobbin.model.state.Conclusion;
import dev.bobbin.model.state.JobState;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** The one application of an attempt. Every call may be repeated, by any replica, and it still runs at most once. */
public record YarnApplication(String id, JobState job, YarnCalls yarn, ApplicationFiles files) {
    public void submit() throws IOException {
        if (yarn.find(id).isPresent()) {
            return;
        }
        Optional<byte[]> submission = files.submission();
        if (submission.isEmpty() || yarn.hasRestartedSince(id) || files.hasHistory()) {
            // It was cancelled, or it may have run and been forgotten.
            return;
        }
        try {
            yarn.submit(submission.get());
        } catch (IOException e) {
            if (yarn.find(id).isPresent()) {
                return;
            }
            if (e.getCause() instanceof YarnException && !Diagnosis.isOutage(e)) {
                throw new JobException(
                        ErrorCode.SUBMISSION_FAILED,
                        "YARN refused the job: "
                                + Texts.firstLine(e.getMessage())
                                + ". Check the request's queue, and the container sizes that it asks for.",
                        e);
            }
            throw e;
        }
    }

    public Conclusion conclude(RunStatus end) throws IOException {
        if (end.state() != RunStatus.State.SUCCEEDED) {
            stop();
        }
        return new YarnConclusion(files, job).of(id, end);
    }

    /** Kafka does not fence YARN: without its staging folder, an old leader's late submission cannot run. */
    public void stop() throws IOException {
        yarn.kill(id);
        files.deleteStaging();
        for (String tagged : yarn.activeOf(job.attemptKey())) {
            yarn.kill(tagged);
        }
    }
}
