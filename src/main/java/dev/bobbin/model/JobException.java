package dev.bobbin.model;

import org.jspecify.annotations.Nullable;

/** A fault that the user can act on. It rejects a request or fails a job, and is never retried. */
public final class JobException extends RuntimeException {
    private final JobError error;

    public JobException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public JobException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.error = new JobError(code, message);
    }

    public JobException(JobError error) {
        this(error.code(), error.message());
    }

    public static JobException invalid(String message) {
        return new JobException(ErrorCode.INVALID_REQUEST, message);
    }

    public JobError error() {
        return error;
    }
}
