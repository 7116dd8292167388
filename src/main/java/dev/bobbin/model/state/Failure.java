package dev.bobbin.model.state;

import dev.bobbin.model.ErrorCode;
import dev.bobbin.model.JobError;
import dev.bobbin.model.Texts;

/**
 * Why an attempt did not succeed, and whether another one could.
 *
 * @param log the failed task's stack trace, or empty
 */
public record Failure(JobError error, Kind kind, String log) {
    private static final int MAX_LOG = 32_000;

    /** What the failure means for the next attempt. */
    public enum Kind {
        /** It would happen again. */
        PERMANENT,
        /** It may not happen again: retried up to {@code maxAttempts}. */
        PASSING,
        /** The job was not at fault and running it again is safe: the attempt does not count. */
        INTERRUPTED
    }

    public Failure {
        log = Texts.cap(log, MAX_LOG);
    }

    public static Failure permanent(JobError error) {
        return new Failure(error, Kind.PERMANENT, "");
    }

    public static Failure interrupted(String message) {
        return new Failure(new JobError(ErrorCode.TASK_FAILED, message), Kind.INTERRUPTED, "");
    }
}
