package dev.bobbin.job;

/** The message names the cause and the remedy. */
public record JobError(ErrorCode code, String message) {
    private static final int MAX_MESSAGE = 4_000;

    public JobError {
        message = Texts.cap(message, MAX_MESSAGE);
    }
}
