package dev.bobbin.livy;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.bobbin.model.JobError;
import dev.bobbin.model.JobId;
import dev.bobbin.model.JobStatus;
import dev.bobbin.model.result.WaitSummary;
import dev.bobbin.model.state.Attempt;
import dev.bobbin.model.state.JobState;
import dev.bobbin.model.state.Launch;
import dev.bobbin.model.state.Wait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Spark job as Livy describes one. Its id is the job's sequence number, and {@code jobId} is Bobbin's addition. */
@JsonInclude(JsonInclude.Include.ALWAYS)
record Batch(
        long id,
        @Nullable String name,
        @Nullable String owner,
        @Nullable String proxyUser,
        String state,
        @Nullable String appId,
        AppInfo appInfo,
        List<String> log,
        JobId jobId) {

    private static final int LOG_LINES = 10;

    @JsonInclude(JsonInclude.Include.ALWAYS)
    record AppInfo(@Nullable String driverLogUrl, @Nullable String sparkUiUrl) {}

    static Batch of(JobState job, List<Wait> waits, List<String> output, @Nullable String proxyUser) {
        Attempt attempt = job.attempts().isEmpty() ? null : job.attempt();
        Launch launch = attempt == null ? null : attempt.launch();
        return new Batch(
                job.sequence(),
                job.request()
                        .conf()
                        .getOrDefault(BatchRequest.APP_NAME, job.request().name()),
                job.submission().submittedBy(),
                proxyUser,
                stateOf(job),
                launch == null ? null : launch.applicationId(),
                new AppInfo(null, attempt == null ? null : attempt.trackingUrl()),
                shortLog(job, waits, output),
                job.id());
    }

    /** The whole of why it waits or has failed, or else the last lines of its output. */
    private static List<String> shortLog(JobState job, List<Wait> waits, List<String> output) {
        List<String> about = linesAbout(job, waits);
        if (!about.isEmpty()) {
            return about;
        }
        return output.isEmpty() && job.status() == JobStatus.RUNNING
                ? List.of("The driver's output is at /livy/batches/" + job.sequence() + "/log.")
                : output.subList(Math.max(0, output.size() - LOG_LINES), output.size());
    }

    /** Never {@code recovering}, on which Airflow gives up. */
    static String stateOf(JobState job) {
        return switch (job.status()) {
            case PENDING -> "not_started";
            case RUNNING ->
                job.waits().isEmpty() && job.phase() != Attempt.Phase.STAGING && job.phase() != Attempt.Phase.SUBMITTING
                        ? "running"
                        : "starting";
            case SUCCEEDED -> "success";
            case FAILED -> "dead";
            case KILLED -> "killed";
            case REJECTED -> "error";
        };
    }

    /** Why the job waits or did not succeed, which Livy's clients can only learn from its log. */
    static List<String> linesAbout(JobState job, List<Wait> waits) {
        JobError error = job.error();
        return error != null
                ? (error.code() + ": " + LivyWords.in(error.message())).lines().toList()
                : WaitSummary.textsOf(waits).stream()
                        .map(text -> "Waiting for " + text)
                        .toList();
    }
}
