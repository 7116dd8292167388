package dev.bobbin.model;

/** The message names the cause and the remedy. */
public record JobError(ErrorCode code, String message) {
    private static final int MAX_MESSAGE = 4_000;

    public JobError {
        message = Texts.cap(message, MAX_MESSAGE);
    }

    public static JobError jobNotFound(String id) {
        return new JobError(
                ErrorCode.JOB_NOT_FOUND,
                "No job has the id " + Texts.quote(id)
                        + ". Check the id. A rejected request is not a job, and a job is forgotten after bobbin.retention.");
    }
}
