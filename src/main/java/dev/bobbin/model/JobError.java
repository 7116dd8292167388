package dev.bobbin.model;

/** The message names the cause and the remedy. It may quote a driver, so passwords in it are masked. */
public record JobError(ErrorCode code, String message) {
    private static final int MAX_MESSAGE = 4_000;

    public JobError {
        message = Texts.cap(Passwords.masked(message), MAX_MESSAGE);
    }

    public static JobError jobNotFound(String id) {
        return new JobError(
                ErrorCode.JOB_NOT_FOUND,
                "No job has the id " + Texts.quote(id)
                        + ". Check the id. A request that was rejected must be corrected and sent again. One that"
                        + " still waits in its Kafka topic can be cancelled only through that topic. A job is forgotten after bobbin.retention.");
    }
}
