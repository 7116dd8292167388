package dev.bobbin.dispatch;

import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.state.Decisions;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import org.jboss.logging.Logger;
import org.jboss.logging.MDC;
import org.jspecify.annotations.Nullable;

/** The log's lines about a job. Each starts with the job's id, and in JSON has it as a field too. */
final class JobLines {
    private static final Logger LOG = Logger.getLogger(JobLines.class);
    private static final String FIELD = "jobId";

    private JobLines() {}

    static void submitted(JobState job, Launch launch) {
        String where =
                switch (launch.runner()) {
                    case YARN -> "as " + launch.handle();
                    case LOCAL -> "on the local engine";
                    case NONE -> "with no tasks";
                };
        log(Logger.Level.INFO, job.id(), "runs attempt " + job.attempt().number() + " " + where, null);
    }

    static void waits(JobState job, String what) {
        log(Logger.Level.INFO, job.id(), "is waiting for " + what.replaceAll("\\p{Cc}", "?"), null);
    }

    static void note(Decisions.Note note) {
        JobId job = note.job();
        String text = note.text().replaceAll("\\p{Cc}", "?");
        if (job == null) {
            LOG.info(text);
        } else {
            log(Logger.Level.INFO, job, text, null);
        }
    }

    static void ended(JobState job) {
        JobError error = job.error();
        String requestId = job.submission().requestId();
        // A rejection's own id is generated, and nobody would search for that.
        boolean named = job.status() == JobStatus.REJECTED && requestId != null && JobId.isValid(requestId);
        log(
                Logger.Level.INFO,
                job.id(),
                job.status()
                        + (error == null ? "" : ": " + error.code())
                        + (named ? " (requestId " + requestId + ")" : ""),
                null);
    }

    static void warn(JobState job, String text, @Nullable Throwable cause) {
        log(Logger.Level.WARN, job.id(), text, cause);
    }

    // Set for the one line only: a thread inherits the context, so pools would keep the id of the job that started
    // them.
    private static void log(Logger.Level level, JobId job, String text, @Nullable Throwable cause) {
        MDC.put(FIELD, job.value());
        try {
            LOG.log(level, "Job " + job + " " + text, cause);
        } finally {
            MDC.remove(FIELD);
        }
    }
}
